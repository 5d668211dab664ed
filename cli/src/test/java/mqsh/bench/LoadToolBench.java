package mqsh.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import mqsh.bench.Row.Unit;

/** PerfTest against both brokers, and {@code mqsh bench} beside PerfTest. All is persistent, confirmed and acknowledged. */
final class LoadToolBench {
    private LoadToolBench() {}

    static void run(Lab lab) throws Exception {
        int seconds = Math.max(2, lab.scaled(20));
        String load = "--time " + seconds + " --confirm 1000 --qos 1000 --multi-ack-every 100 --size 1000";
        new Row(
                        "PerfTest, 1 kB, persistent, confirms and acks",
                        Unit.PER_SECOND,
                        PerfTest.rate(lab, lab.serve("--data", "data").endpoint(), load),
                        "RabbitMQ",
                        PerfTest.rate(lab, lab.rabbitMq(), load),
                        "4x")
                .print();

        BenchTarget served = lab.serve().endpoint();
        double peer = PerfTest.rate(
                lab, served, "--time " + seconds + " --confirm 8000 --qos 8000 --multi-ack-every 256 --size 100");
        File result = lab.folder.resolve("bench.json").toFile();
        lab.run(lab.mqsh(served, "bench", "--duration", seconds + "s", "--size", "100", "-o", "json")
                .redirectOutput(result));
        double ours = new ObjectMapper().readTree(result).path("receive_rate").asDouble();
        new Row("`bench` against `serve`, 100 B", Unit.PER_SECOND, ours, "PerfTest", peer, "5x").print();
    }
}
