package mqsh.bench;

import java.util.Arrays;
import mqsh.junit.QueueProbe;
import mqsh.junit.TestBroker;

/** What a broker of its own costs each test, once the JVM is warm. */
final class JUnitBench {
    private JUnitBench() {}

    static void run(Lab lab) {
        double[] millis = new double[400];
        for (int i = 0; i < millis.length; i++) {
            long start = System.nanoTime();
            try (TestBroker broker = new TestBroker(builder -> {})) {
                QueueProbe orders = broker.declareQueue("orders");
                broker.send("orders", "hello");
                orders.expect();
            }
            millis[i] = (System.nanoTime() - start) / 1e6;
        }
        double[] warm = Arrays.stream(millis).skip(millis.length / 2).sorted().toArray();
        Row.alone(
                        "JUnit: start a broker, pass one message, stop it",
                        Row.Unit.MILLIS,
                        warm[warm.length / 2],
                        "under 20 ms")
                .print();
    }
}
