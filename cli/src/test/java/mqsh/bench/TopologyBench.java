package mqsh.bench;

import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.definitions.DefinitionsWriter;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policy;

/** The whole process of route and lint on a large file, beside a ten-queue one and beside one of twice the size. */
final class TopologyBench {
    private static final int BINDINGS_PER_QUEUE = 10;

    private TopologyBench() {}

    static void run(Lab lab) throws Exception {
        int queues = lab.scaled(10_000);
        String small = write(lab, 10);
        String large = write(lab, queues);
        String doubled = write(lab, 2 * queues);
        Map<String, List<String>> commands = new LinkedHashMap<>();
        commands.put("route", List.of("route", "-e", "events", "-k", "order.5.0.created", "--definitions"));
        commands.put("topology lint", List.of("topology", "lint"));
        for (Map.Entry<String, List<String>> command : commands.entrySet()) {
            double base = time(lab, command.getValue(), small);
            double full = time(lab, command.getValue(), large);
            double twice = time(lab, command.getValue(), doubled);
            new Row(work(command.getKey(), queues), Row.Unit.MILLIS, full, "ten queues", base, "at least 0.07x")
                    .print();
            new Row(work(command.getKey(), 2 * queues), Row.Unit.MILLIS, twice, "half the size", full, "about 0.5x")
                    .print();
        }
    }

    private static String work(String command, int queues) {
        return String.format(
                Locale.ROOT, "`%s`, %,d queues and %,d bindings", command, queues, queues * BINDINGS_PER_QUEUE);
    }

    private static double time(Lab lab, List<String> command, String file) throws Exception {
        String[] arguments = Stream.concat(command.stream(), Stream.of(file)).toArray(String[]::new);
        return lab.median(5, () -> lab.run(lab.mqsh(arguments)));
    }

    /** Six topic, three direct and one headers binding a queue; a policy gives each a retry loop for lint to follow. */
    private static String write(Lab lab, int queues) throws Exception {
        Definitions.Builder file = Definitions.builder();
        Map.of("events", "topic", "commands", "direct", "documents", "headers", "retry", "fanout")
                .forEach((name, type) -> file.add(Section.EXCHANGES, "/", ExchangeDefinition.durable(name, type)));
        file.add(
                Section.POLICIES,
                "/",
                new Policy(
                        "retry",
                        "^work",
                        "queues",
                        0,
                        FieldTable.builder()
                                .put("dead-letter-exchange", "retry")
                                .build()));
        FieldTable delay = FieldTable.builder()
                .put("x-message-ttl", 5000)
                .put("x-dead-letter-exchange", "")
                .build();
        file.add(Section.QUEUES, "/", QueueDefinition.durable("delay", delay));
        file.add(Section.BINDINGS, "/", Binding.toQueue("retry", "delay", ""));
        for (int q = 0; q < queues; q++) {
            String queue = "work." + q;
            file.add(
                    Section.QUEUES,
                    "/",
                    QueueDefinition.durable(
                            queue,
                            FieldTable.builder()
                                    .put("x-dead-letter-routing-key", queue)
                                    .put("x-dead-letter-exchange", "retry")
                                    .build()));
            for (int b = 0; b < 6; b++) {
                file.add(
                        Section.BINDINGS,
                        "/",
                        Binding.toQueue("events", queue, "order." + q + "." + b + (b % 2 == 0 ? ".*" : ".#")));
            }
            for (int b = 0; b < 3; b++) {
                file.add(Section.BINDINGS, "/", Binding.toQueue("commands", queue, "do." + q + "." + b));
            }
            FieldTable headers =
                    FieldTable.builder().put("format", "pdf").put("tenant", q).build();
            file.add(Section.BINDINGS, "/", new Binding("documents", queue, false, "", headers));
        }
        return Files.writeString(lab.folder.resolve(queues + ".json"), DefinitionsWriter.toJson(file.build()))
                .toString();
    }
}
