package mqsh.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;
import mqsh.testing.ApiClient;
import mqsh.testing.RawAmqp;

/**
 * Each operation at ten times its usual size, through AMQP and through the management API, beside the usual size. Linear
 * work has a ratio of 0.1 or more. The broker keeps nothing, so that waiting for the disk hides no growth.
 */
final class GrowthBench {
    private interface Job {
        /** Prepares, and returns the part that is measured. */
        Work prepare(int size) throws Exception;
    }

    private interface Work {
        void run() throws Exception;
    }

    private final Lab lab;
    private final BenchTarget server;
    private final ApiClient api;
    private BenchTarget broker;
    private RawAmqp client;

    private GrowthBench(Lab lab) throws IOException {
        this.lab = lab;
        this.server = lab.serve().endpoint();
        this.api = new ApiClient("http://127.0.0.1:" + server.httpPort(), "guest", "guest");
    }

    static void run(Lab lab) throws Exception {
        GrowthBench bench = new GrowthBench(lab);
        bench.compare("Declaring and binding %,d queues", 100_000, size -> () -> bench.queues(size));
        bench.compare("Deleting %,d bound queues", 100_000, bench::deleteQueues);
        bench.compare("Deleting a queue with %,d bindings", 100_000, bench::deleteBindings);
        bench.compare("A shared prefetch of 1 over %,d consumers, ten messages each", 50_000, bench::sharedPrefetch);
        bench.compare("Closing %,d single active consumers", 400_000, bench::singleActive);
        bench.compare("Cancelling %,d consumers in reverse", 500_000, bench::cancelInReverse);
        bench.compare("One rollback for each of %,d unacknowledged messages", 300_000, bench::rollbacks);
        bench.compare("Requeueing %,d messages one by one, newest first", 300_000, bench::requeueInReverse);
        bench.compare("API: %,d queues declared one by one", 5000, size -> () -> bench.putQueues(size));
        bench.compare(
                "API: importing %,d queues, each with a binding",
                50_000, size -> () -> bench.importDefinitions(size, 0));
        bench.compare("API: importing a policy for every fourth of %,d queues", 4000, bench::importPolicies);
        bench.compare("API: %,d policies put one by one, each for one of as many queues", 5000, bench::putPolicies);
        for (String listing : List.of("queues", "bindings", "consumers", "definitions")) {
            bench.compare(
                    "API: listing `" + listing + "` with %,d queues", 50_000, size -> bench.listing(listing, size));
        }
        bench.compare("API: deleting a virtual host of %,d queues", 100_000, bench::deleteVhost);
        bench.compare("`topology apply --prune` of %,d queues", 5000, bench::prune);
    }

    /** The longest that a newcomer takes to log in and pass one message through a queue, during one huge request. */
    static void stalls(Lab lab) throws Exception {
        GrowthBench bench = new GrowthBench(lab);
        bench.watch(
                "importing %,d queues, each with a binding", 50_000, size -> () -> bench.importDefinitions(size, 0));
        bench.watch("deleting a virtual host of %,d queues", 100_000, bench::deleteVhost);
        bench.watch("putting a policy on %,d queues", 100_000, bench::policyForAll);
        bench.watch("purging %,d messages", 2_000_000, bench::purge);
        bench.watch("closing %,d single active consumers", 400_000, bench::singleActive);
    }

    private void watch(String work, int full, Job job) throws Exception {
        int size = lab.scaled(full);
        DoubleAccumulator worst = new DoubleAccumulator(Math::max, 0);
        SteadyBench.visit(server);
        time(
                unused -> {
                    Work request = job.prepare(size);
                    FutureTask<Boolean> running = new FutureTask<>(() -> {
                        request.run();
                        return true;
                    });
                    return () -> {
                        new Thread(running).start();
                        do {
                            worst.accumulate(SteadyBench.visit(server));
                        } while (!running.isDone());
                        running.get();
                    };
                },
                size);
        Row.alone(
                        "Slowest login and round trip while " + String.format(Locale.ROOT, work, size),
                        Row.Unit.MILLIS,
                        worst.get(),
                        "under 1,000 ms")
                .print();
    }

    private void compare(String work, int full, Job job) throws Exception {
        int size = Math.max(40, lab.scaled(full));
        time(job, size / 10);
        double usual = time(job, size / 10);
        new Row(String.format(Locale.ROOT, work, size), Row.Unit.MILLIS, time(job, size), "a tenth", usual, "0.1x")
                .print();
    }

    private double time(Job job, int size) throws Exception {
        broker = new BenchTarget(server.amqpPort(), server.httpPort(), api.createVhost());
        try (RawAmqp opened = RawAmqp.open(broker.amqpPort(), broker.vhost())) {
            client = opened;
            Work work = job.prepare(size);
            long start = System.nanoTime();
            work.run();
            return (System.nanoTime() - start) / 1e6;
        } finally {
            api.request("DELETE", "vhosts/" + broker.vhost(), null);
        }
    }

    private void queues(int count) throws IOException {
        each(count, i -> RawAmqp.declareQueue("q" + i, FieldTable.EMPTY));
        each(count, i -> RawAmqp.bind("q" + i, "amq.topic", "orders." + i + ".#"));
        awaitDone();
    }

    private Work deleteQueues(int count) throws IOException {
        queues(count);
        return () -> {
            each(count, i -> deleteQueue("q" + i));
            awaitDone();
        };
    }

    private Work deleteBindings(int count) throws IOException {
        queues(1);
        each(count, i -> RawAmqp.bind("q0", "amq.fanout", "" + i));
        awaitDone();
        return () -> {
            client.send(deleteQueue("q0"));
            awaitDone();
        };
    }

    private Work sharedPrefetch(int count) throws IOException {
        queues(1);
        client.send(RawAmqp.qos(1, true)).expect(60, 11);
        consumers(count, i -> "q0");
        return () -> {
            publish(10 * count);
            // Each acknowledgement lets the next message out, so they need not wait for their deliveries.
            for (int sent = 0; sent < 10 * count; sent += 10) {
                int before = sent;
                each(10, i -> RawAmqp.ack(before + i + 1L));
                client.skipBodies(10);
            }
        };
    }

    private Work singleActive(int count) throws IOException {
        client.send(RawAmqp.declareQueue(
                "q0", FieldTable.builder().put("x-single-active-consumer", true).build()));
        consumers(count, i -> "q0");
        awaitDone();
        return () -> client.send(RawAmqp.connectionClose()).expect(10, 51);
    }

    private Work cancelInReverse(int count) throws IOException {
        queues(1);
        consumers(count, i -> "q0");
        awaitDone();
        return () -> {
            each(
                    count,
                    i -> RawAmqp.method(
                            1, 60, 30, m -> m.shortString("c" + (count - 1 - i)).octet(1)));
            awaitDone();
        };
    }

    private Work rollbacks(int count) throws IOException {
        hold(count);
        client.send(RawAmqp.method(1, 90, 10, m -> m)).expect(90, 11);
        return () -> {
            each(
                    count,
                    i -> new FieldWriter()
                            .bytes(RawAmqp.ack(i + 1L))
                            .bytes(RawAmqp.method(1, 90, 30, m -> m))
                            .toBytes());
            for (int i = 0; i < count; i++) {
                client.expect(90, 31);
            }
        };
    }

    private Work requeueInReverse(int count) throws IOException {
        hold(count);
        client.send(RawAmqp.method(1, 60, 30, m -> m.shortString("c0").octet(1)));
        return () -> {
            each(count, i -> RawAmqp.method(1, 60, 90, m -> m.int64(count - i).octet(1)));
            awaitDone();
        };
    }

    private void putQueues(int count) {
        for (int i = 0; i < count; i++) {
            api.call("PUT", "queues/" + broker.vhost() + "/q" + i, "{\"durable\":true}");
        }
    }

    private Work putPolicies(int count) throws IOException {
        queues(count);
        return () -> IntStream.range(0, count).forEach(i -> putPolicy("p" + i, "^q" + i + "$"));
    }

    private Work policyForAll(int count) throws IOException {
        queues(count);
        return () -> putPolicy("all", "q");
    }

    private void putPolicy(String name, String pattern) {
        api.call(
                "PUT",
                "policies/" + broker.vhost() + "/" + name,
                "{\"pattern\":\"" + pattern + "\",\"definition\":{\"max-length\":5}}");
    }

    private Work purge(int count) throws IOException {
        queues(1);
        new WireLoad(broker, "", List.of("q0"), 1, false).fill(count);
        return () -> api.call("DELETE", "queues/" + broker.vhost() + "/q0/contents", null);
    }

    private Work importPolicies(int queues) throws IOException {
        queues(queues);
        return () -> importDefinitions(0, queues / 4);
    }

    private void importDefinitions(int queues, int policies) {
        api.call(
                "POST",
                "definitions/" + broker.vhost(),
                "{\"queues\":%s,\"bindings\":%s,\"policies\":%s}"
                        .formatted(
                                array(queues, "{'name':'q%d','durable':true}"),
                                array(
                                        queues,
                                        "{'source':'amq.direct','destination':'q%d','destination_type':'queue','routing_key':'k'}"),
                                array(
                                        policies,
                                        "{'name':'p%1$d','pattern':'^q%1$d$','apply-to':'queues','definition':{'max-length':5}}")));
    }

    private Work listing(String what, int count) throws IOException {
        queues(count);
        consumers(count, i -> "q" + i);
        awaitDone();
        return () -> api.call("GET", what + "/" + broker.vhost(), null);
    }

    private Work deleteVhost(int count) throws IOException {
        queues(count);
        return () -> api.deleteVhost(broker.vhost());
    }

    private Work prune(int count) throws IOException {
        queues(count);
        Path file = Files.writeString(
                lab.folder.resolve("one.json"), "{\"queues\":" + array(1, "{'name':'q%d','durable':true}") + "}");
        return () -> {
            lab.run(lab.mqsh(broker, "topology", "apply", file.toString(), "--prune", "--force"));
            assertThat(api.call("GET", "queues/" + broker.vhost(), null)).hasSize(1);
        };
    }

    private void hold(int count) throws IOException {
        queues(1);
        publish(count);
        consumers(1, i -> "q0");
        client.skipBodies(count);
    }

    private void publish(int count) throws IOException {
        each(count, i -> RawAmqp.publish("", "q0", new byte[1], false));
    }

    private void consumers(int count, IntFunction<String> queue) throws IOException {
        int noWait = 0b1000;
        each(
                count,
                i -> RawAmqp.method(
                        1,
                        60,
                        20,
                        m -> m.uint16(0)
                                .shortString(queue.apply(i))
                                .shortString("c" + i)
                                .octet(noWait)
                                .table(FieldTable.EMPTY)));
    }

    private void each(int count, IntFunction<byte[]> frames) throws IOException {
        FieldWriter all = new FieldWriter();
        for (int i = 0; i < count; i++) {
            all.bytes(frames.apply(i));
        }
        client.send(all.toBytes());
    }

    private void awaitDone() throws IOException {
        client.send(RawAmqp.qos(0, false)).expect(60, 11);
    }

    private static byte[] deleteQueue(String name) {
        return RawAmqp.method(1, 50, 40, m -> m.uint16(0).shortString(name).octet(0b100));
    }

    private static String array(int count, String element) {
        return IntStream.range(0, count)
                .mapToObj(element.replace('\'', '"')::formatted)
                .collect(Collectors.joining(",", "[", "]"));
    }
}
