package mqsh.cli.driver.ignite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.IgniteCluster;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteMessaging;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In a process of its own, since the nodes of one JVM share the classes that any of them has loaded. */
class IgniteClassesIT {
    private final IgniteCluster cluster = IgniteCluster.shared();

    @TempDir
    Path home;

    public enum Topic {
        ORDERS,
        ANSWERS
    }

    public static final class Order {
        public final int id;

        Order(int id) {
            this.id = id;
        }
    }

    /** All that mqsh prints, up to the last payload. */
    private String heard(String... options) throws Exception {
        List<String> line = new ArrayList<>(List.of("subscribe", "topic://classes", "--timeout", "30s"));
        line.addAll(List.of(options));
        Process mqsh = Cli.in(home)
                .on(cluster.url())
                .process(line.toArray(String[]::new))
                .redirectErrorStream(true)
                .start();
        try (BufferedReader out = mqsh.inputReader()) {
            assertThat(out.readLine()).startsWith("Listening");
            IgniteMessaging toMqsh =
                    cluster.server(0).message(cluster.server(0).cluster().forClients());
            List.of(new Order(7), new ArrayList<>(List.of("in", new Order(8))), List.of(1, 2L), "end")
                    .forEach(payload -> toMqsh.sendOrdered("classes", payload, 0));
            return out.lines().takeWhile(said -> !said.equals("end")).collect(Collectors.joining("\n"));
        } finally {
            mqsh.destroy();
            mqsh.waitFor();
            await().atMost(Cli.PATIENCE)
                    .until(() ->
                            cluster.server(0).cluster().forClients().nodes().isEmpty());
        }
    }

    @Test
    void aClassThatOnlyItsSenderOffersIsNotDeserialised() throws Exception {
        assertThat(heard()).contains("no --jar brings", "Order", "[1,2]").doesNotContain("\"id\"");
    }

    @Test
    void aMissedMessageKeepsNoneFromPassing() throws Exception {
        Process mqsh = Cli.in(home)
                .on(cluster.url())
                .process("expect", "topic://missed", "--none", "-t", "2m")
                .redirectErrorStream(true)
                .start();
        try (BufferedReader out = mqsh.inputReader()) {
            assertThat(out.readLine()).startsWith("Listening");
            cluster.server(0).message(cluster.server(0).cluster().forClients()).sendOrdered("missed", new Order(7), 0);

            assertThat(out.lines().collect(Collectors.joining())).contains("cannot know that nothing else");
            assertThat(mqsh.waitFor()).isEqualTo(6);
        } finally {
            mqsh.destroy();
            await().atMost(Cli.PATIENCE)
                    .until(() ->
                            cluster.server(0).cluster().forClients().nodes().isEmpty());
        }
    }

    @Test
    void theClassesOfAGivenJarAre() throws Exception {
        Path jar = jar();
        assertThat(heard("--jar", jar.toString())).isEqualTo("{\"id\":7}\n[\"in\",{\"id\":8}]\n[1,2]");
    }

    private Path jar() throws IOException {
        Path jar = home.resolve("orders.jar");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (Class<?> type : List.of(Order.class, Topic.class)) {
                String entry = type.getName().replace('.', '/') + ".class";
                try (InputStream compiled = type.getResourceAsStream("/" + entry)) {
                    zip.putNextEntry(new ZipEntry(entry));
                    compiled.transferTo(zip);
                }
            }
        }
        return jar;
    }

    @Test
    void anObjectGoesToAnEnumTopicOfTheOldestNodeAndComesBack() throws Exception {
        Ignite oldest = cluster.server(0);
        List<Object> heard = new CopyOnWriteArrayList<>();
        oldest.message().localListen(Topic.ORDERS, (sender, payload) -> {
            heard.add(payload);
            oldest.message(oldest.cluster().forNodeId(sender)).send(Topic.ANSWERS, new Order(((Order) payload).id + 1));
            return false;
        });
        Files.writeString(home.resolve("t.mqsh"), """
        expect topic://ANSWERS --topic-enum ENUM --where '.json.id == 8' -t 60s -- \\
            mqsh send topic://ORDERS '{"id": 7}' --topic-enum ENUM --payload-class CLASS --nodes oldest
        send topic://ORDERS '{"id": 1.5}' --topic-enum ENUM --payload-class CLASS
        send topic://orders x --topic-enum ENUM
        """.replace("ENUM", Topic.class.getCanonicalName())
                .replace("CLASS", Order.class.getCanonicalName()));
        Process mqsh = Cli.in(home)
                .on(cluster.url())
                .process("run", "t.mqsh", "--keep-going", "--jar", jar().toString())
                .redirectErrorStream(true)
                .start();
        String said = new String(mqsh.getInputStream().readAllBytes(), UTF_8);
        assertThat(mqsh.waitFor()).as(said).isEqualTo(2);
        assertThat(said).contains("t.mqsh:3: the body is not the JSON form", "It has ORDERS, ANSWERS", "2 of 3");
        assertThat(heard).singleElement().hasFieldOrPropertyWithValue("id", 7);
        await().atMost(Cli.PATIENCE)
                .until(() -> oldest.cluster().forClients().nodes().isEmpty());
    }
}
