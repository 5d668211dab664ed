package mqsh.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.testing.RabbitMq;

/** The entry point of scripts/bench. */
public final class Bench {
    interface Benchmark {
        void run(Lab lab) throws Exception;
    }

    private Bench() {}

    private static Map<String, Benchmark> all() {
        Map<String, Benchmark> all = new LinkedHashMap<>();
        all.put("start", StartBench::run);
        all.put("junit", JUnitBench::run);
        all.put("wire", WireBench::run);
        all.put("stomp", StompBench::run);
        all.put("amqp1", Amqp1Bench::run);
        all.put("stream", StreamBench::run);
        all.put("mqtt", MqttBench::run);
        all.put("router", RouterBench::run);
        all.put("load-tools", LoadToolBench::run);
        all.put("bulk", BulkBench::run);
        all.put("incident", IncidentBench::run);
        all.put("wide", WideBench::run);
        all.put("growth", GrowthBench::run);
        all.put("steady", SteadyBench::run);
        all.put("stalls", GrowthBench::stalls);
        all.put("interfaces", InterfaceBench::run);
        all.put("backlog", BacklogBench::run);
        all.put("one-shot", OneShotBench::run);
        all.put("every-command", EveryCommandBench::run);
        all.put("resident", ResidentBench::run);
        all.put("activemq", ActiveMqBench::run);
        all.put("jms-start", JmsStartBench::run);
        all.put("workbench", WorkbenchBench::run);
        all.put("many-queues", ManyQueuesBench::run);
        all.put("topology", TopologyBench::run);
        return all;
    }

    public static void main(String[] arguments) throws Exception {
        List<String> names = new ArrayList<>(List.of(arguments));
        boolean quick = names.remove("--quick");
        Map<String, Benchmark> all = all();
        if (!all.keySet().containsAll(names)) {
            System.err.println("The benchmarks are: " + String.join(" ", all.keySet()));
            System.exit(names.contains("--list") ? 0 : 2);
        }
        RabbitMq.node(); // While it starts, it would take a core from whatever is measured first.
        System.out.println(Row.HEADING);
        for (String name : names.isEmpty() ? all.keySet() : names) {
            try (Lab lab = new Lab(quick)) {
                all.get(name).run(lab);
            }
        }
        System.exit(0);
    }
}
