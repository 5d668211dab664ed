package mqsh.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.Router;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * The router alone. Each message is new, aims at a random binding and, where its type allows, has a key that was never
 * seen before. After each hundred, a random binding is removed and added again. The fanout bindings are spread over
 * exchanges of ten, because one fanout's work is the number of its queues.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class RouterBench {
    private static final int BATCH = 100;
    private static final String FEW = "1000:1000";
    private static final String MANY = "100000:100000";
    private static final String FEW_OF_MANY = "100000:1000";
    private static final List<String> TYPES = List.of("direct", "fanout", "topic", "headers", "x-consistent-hash");

    @Param("direct")
    public String type;

    /** How many bindings there are, and at how many of them the messages aim. */
    @Param({FEW, MANY, FEW_OF_MANY})
    public String size;

    private int used;

    private final Router router = new Router();
    private final SplittableRandom random = new SplittableRandom(1);
    private final Envelope[] batch = new Envelope[BATCH];
    private Binding changing;
    private long serial;

    static void run(Lab lab) throws Exception {
        TimeValue time = TimeValue.milliseconds(lab.scaled(1000));
        Map<String, Double> nanos = new HashMap<>();
        for (RunResult result : new Runner(new OptionsBuilder()
                        .include(RouterBench.class.getName())
                        .param("type", TYPES.toArray(String[]::new))
                        .forks(1)
                        .warmupIterations(3)
                        .warmupTime(time)
                        .measurementIterations(3)
                        .measurementTime(time)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .run()) {
            nanos.put(
                    result.getParams().getParam("type") + result.getParams().getParam("size"),
                    result.getPrimaryResult().getScore());
        }
        for (String type : TYPES) {
            double few = nanos.get(type + FEW);
            String work = "The router, " + type + ", 100,000 bindings";
            new Row(work, Row.Unit.NANOS, nanos.get(type + MANY), "1,000 bindings", few, "0.33x").print();
            new Row(
                            "The same, 1,000 of them in use",
                            Row.Unit.NANOS,
                            nanos.get(type + FEW_OF_MANY),
                            "1,000 bindings",
                            few,
                            "")
                    .print();
        }
    }

    @Setup(Level.Trial)
    public void bind() {
        int bindings = Integer.parseInt(size.substring(0, size.indexOf(':')));
        used = Integer.parseInt(size.substring(size.indexOf(':') + 1));
        for (int i = 0; i < bindings; i++) {
            router.addExchange(ExchangeDefinition.durable(exchange(i), type));
            router.bind(binding(i));
        }
        assertThat(router.route(message(7))).hasSize(type.equals("fanout") ? 10 : 1);
    }

    @Setup(Level.Invocation)
    public void prepare() {
        for (int i = 0; i < BATCH; i++) {
            batch[i] = message(random.nextInt(used));
        }
        changing = binding(random.nextInt(used));
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public int route() {
        int reached = 0;
        for (Envelope envelope : batch) {
            reached += router.route(envelope).size();
        }
        router.unbind(changing);
        router.bind(changing);
        return reached;
    }

    private String exchange(int binding) {
        return type.equals("fanout") ? "x" + binding / 10 : "x";
    }

    private Binding binding(int i) {
        String key = switch (type) {
            case "topic" -> i % 2 == 0 ? "orders.r" + i + ".#" : "*.r" + i + ".*.created";
            case "x-consistent-hash" -> "1";
            default -> "key" + i;
        };
        return new Binding(exchange(i), "q" + i, false, key, type.equals("headers") ? headers(i) : FieldTable.EMPTY);
    }

    private Envelope message(int i) {
        String key = type.equals("direct") ? "key" + i : "orders.r" + i + "." + ++serial + ".created";
        MessageProperties properties = type.equals("headers")
                ? MessageProperties.NONE.with(Property.HEADERS, headers(i).with("id", FieldValue.of(serial)))
                : MessageProperties.NONE;
        return Envelope.of(new Message(exchange(i), key, properties, new byte[0]));
    }

    private static FieldTable headers(int i) {
        return FieldTable.builder().put("kind", "order").put("tenant", "t" + i).build();
    }
}
