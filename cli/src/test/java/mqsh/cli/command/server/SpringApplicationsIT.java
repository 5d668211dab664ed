package mqsh.cli.command.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.support.Words;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.HangingUp;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unchanged Spring Boot applications under {@code serve -- COMMAND}. Their own settings name another broker. */
class SpringApplicationsIT {
    private static final String SPRING =
            "spring-(?!web|boot-starter).*|micrometer-(observation|commons).*|jakarta.annotation.*|slf4j.*|test-classes";

    @TempDir
    Path home;

    private HangingUp other;

    @BeforeEach
    void configure() throws IOException {
        other = new HangingUp(new ServerSocket());
        Files.writeString(home.resolve("application.properties"), """
                spring.main.banner-mode=off
                spring.activemq.broker-url=tcp://127.0.0.1:%1$d
                spring.artemis.broker-url=tcp://127.0.0.1:%1$d
                spring.rabbitmq.addresses=127.0.0.1:%1$d
                spring.rabbitmq.username=shop
                spring.rabbitmq.virtual-host=shop
                """.formatted(other.port()));
    }

    @AfterEach
    void stop() throws Exception {
        other.close();
    }

    /** With only the libraries that its starter would bring. */
    private static List<String> application(Class<?> main, String libraries) {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> Path.of(entry).getFileName().toString().matches(SPRING + "|(" + libraries + ").*"))
                .collect(Collectors.joining(File.pathSeparator));
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                classPath,
                main.getName());
    }

    private static String words(List<String> command) {
        return command.stream().map(Words::shellWord).collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource({
        "activemq, activemq-client|hawtbuf",
        "artemis, artemis-(jakarta-client|core-client|commons|selector)|netty|commons-(beanutils|collections)"
    })
    void theJmsExamplePasses(String vendor, String client) throws Exception {
        String example = Words.shellWord(
                Cli.launcher().resolveSibling("examples/jms-service-test.sh").toString());
        Outcome outcome = Cli.in(home)
                .with("SPRING_" + vendor.toUpperCase(Locale.ROOT) + "_BROKERURL", "tcp://127.0.0.1:" + other.port())
                .bash("mqsh serve --broker " + vendor + " -- " + example + " "
                        + words(application(
                                JmsBilling.class, "jakarta.jms|jackson-(core|databind|annotations)|" + client)))
                .assertOk();

        assertThat(outcome.lines())
                .filteredOn(line -> line.startsWith("{"))
                .containsExactly("{\"order\": 1}", "{\"order\": 2}", "{\"order\": 3}", "{\"order\": 2}");
        assertThat(outcome.out()).containsPattern("orders +0 +1\n");
    }

    @Test
    void aRabbitMqApplicationFindsTheEmbeddedBroker() {
        List<String> line =
                new ArrayList<>(List.of("serve", "--", "mqsh", "expect", "topic://greetings", "--timeout", "1m", "--"));
        line.addAll(application(RabbitGreeter.class, "amqp-client|netty"));

        assertThat(Cli.in(home).ok(line.toArray(String[]::new)).lines()).containsExactly("hello");
    }
}
