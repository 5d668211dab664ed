package mqsh.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.List;
import mqsh.bench.Row.Unit;
import mqsh.cli.driver.ReadRequest;

/** What jq adds to moving and to looking. The broker is mqsh's own with its journal, as {@code local} is: RabbitMQ is so much slower that it would hide it. */
final class IncidentBench {
    private static final String ORDER =
            "{\"id\":{{seq}},\"status\":\"created\",\"customer\":\"acme\",\"total\":12345.67}";
    private static final String TRANSFORM = ".json.status = \"retried\"";

    private final Lab lab;
    private final BenchTarget broker;

    private IncidentBench(Lab lab) throws Exception {
        this.lab = lab;
        this.broker = lab.serve("--data", "data").endpoint();
    }

    static void run(Lab lab) throws Exception {
        IncidentBench bench = new IncidentBench(lab);
        bench.moves();
        bench.count();
    }

    private void moves() throws Exception {
        int count = lab.scaled(1_000_000);
        fill("a", count);
        move("a", "b", count);
        Lab.Measured plain = move("b", "a", count);
        Lab.Measured filtered = move("a", "b", count, "--where", ".json.total > 100");
        Lab.Measured changed = move("b", "a", count, "--transform", TRANSFORM);
        Lab.Measured fewer = move("a", "b", count / 4, "--transform", TRANSFORM, "--count", "" + count / 4);
        double rate = count * 1000 / plain.millis();
        new Row("`move --where`", Unit.PER_SECOND, count * 1000 / filtered.millis(), "plain `move`", rate, "0.5x")
                .print();
        new Row("`move --transform`", Unit.PER_SECOND, count * 1000 / changed.millis(), "plain `move`", rate, "0.5x")
                .print();
        new Row(
                        "Peak memory of `move --where`",
                        Unit.MEGABYTES,
                        filtered.peakMegabytes(),
                        "plain `move`",
                        plain.peakMegabytes(),
                        "")
                .print();
        new Row(
                        "Peak memory of `move --transform`",
                        Unit.MEGABYTES,
                        changed.peakMegabytes(),
                        "a quarter of the messages",
                        fewer.peakMegabytes(),
                        "about 1x")
                .print();
    }

    private void count() throws Exception {
        int count = lab.scaled(ReadRequest.MAX_HELD);
        fill("held", count);
        File out = lab.folder.resolve("out").toFile();
        double dump =
                lab.median(5, () -> lab.run(lab.mqsh(broker, "dump", "held").redirectOutput(out)));
        double by = lab.median(
                5,
                () -> lab.run(lab.mqsh(broker, "peek", "held", "--by", ".json.status", "-o", "json")
                        .redirectOutput(out)));
        assertThat(out).hasContent("[{\"value\":\"created\",\"messages\":" + count + "}]");
        new Row("`peek --by` over 50,000 messages", Unit.MILLIS, by, "`dump`", dump, "1x").print();
    }

    private void fill(String queue, int count) throws Exception {
        lab.run(lab.mqsh(broker, "send", queue, ORDER, "--template", "--create", "--count", "" + count));
    }

    private Lab.Measured move(String from, String to, int expected, String... options) throws Exception {
        File result = lab.folder.resolve("result").toFile();
        ProcessBuilder move =
                lab.mqsh(broker, "move", from, to, "--create", "-o", "json").redirectOutput(result);
        move.command().addAll(List.of(options));
        Lab.Measured measured = lab.measure(move);
        assertThat(result).content().startsWith("{\"moved\":" + expected + ",");
        return measured;
    }
}
