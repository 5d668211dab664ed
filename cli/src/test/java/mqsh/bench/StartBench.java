package mqsh.bench;

import java.util.concurrent.Callable;
import mqsh.bench.Row.Unit;
import mqsh.testing.RawAmqp;

/** From launching a broker until a client has logged in and opened a channel, and its resident memory at that moment. */
final class StartBench {
    private static final int RUNS = 7;

    private record Started(Process process, BenchTarget endpoint) {}

    private final Lab lab;
    private double megabytes;

    private StartBench(Lab lab) {
        this.lab = lab;
    }

    static void run(Lab lab) throws Exception {
        StartBench ours = new StartBench(lab);
        StartBench peer = new StartBench(lab);
        double ourMillis = ours.millis(() -> {
            Served served = lab.serve();
            return new Started(served.process(), served.endpoint());
        });
        double peerMillis = peer.millis(() -> {
            Qpid qpid = Qpid.start(lab);
            return new Started(qpid.process(), qpid.endpoint());
        });
        new Row("`serve`, from launch to the first connection", Unit.MILLIS, ourMillis, "Qpid", peerMillis, "6x")
                .print();
        new Row("Idle resident memory", Unit.MEGABYTES, ours.megabytes, "Qpid", peer.megabytes, "2x").print();
    }

    private double millis(Callable<Started> launch) throws Exception {
        return lab.median(RUNS, () -> {
            long start = System.nanoTime();
            Started broker = launch.call();
            try (RawAmqp unused =
                    RawAmqp.open(broker.endpoint().amqpPort(), broker.endpoint().vhost())) {
                double millis = (System.nanoTime() - start) / 1e6;
                megabytes = ResidentUnderTest.megabytes(broker.process().pid());
                return millis;
            } finally {
                broker.process().destroyForcibly().onExit().join();
            }
        });
    }
}
