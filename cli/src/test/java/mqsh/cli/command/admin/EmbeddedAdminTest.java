package mqsh.cli.command.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import mqsh.cli.testing.Cli;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.ApiClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class EmbeddedAdminTest extends AdminContract {
    private static EmbeddedBroker broker;

    @BeforeAll
    static void start() {
        broker = EmbeddedBroker.start();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Override
    ApiClient api() {
        return new ApiClient(broker.address(Protocol.HTTP), "guest", "guest");
    }

    @Override
    String amqpUrl(String vhost) {
        return broker.amqpUrl(vhost);
    }

    @Test
    void serveSeedsTheBrokerAndSaysWhatItLeftOut() throws IOException {
        Files.writeString(home.resolve("seed.json"), """
                {"users": [{"name": "guest", "password": "another", "tags": ""},
                           {"name": "app", "password": "secret", "tags": "", "limits": {"max-connections": "few"}}],
                 "queues": [{"name": "orders"}, {"name": "log", "arguments": {"x-queue-type": "log"}}]}""");
        Cli mqsh = Cli.in(home);
        try (Cli.Running serve = mqsh.start(
                        "serve",
                        "--amqp-port",
                        "0",
                        "--stomp-port",
                        "0",
                        "--http-port",
                        "0",
                        "--definitions",
                        "seed.json")
                .awaitErr("Ready")) {
            assertThat(serve.err())
                    .contains("queue 'log'", "x-queue-type", "max-connections", "password and tags of user 'guest'");
            String url = serve.out()
                    .lines()
                    .filter(line -> line.startsWith("amqp://"))
                    .findFirst()
                    .orElseThrow();
            mqsh.on(url).ok("send", "orders", "hello");
        }
        mqsh.run("serve", "--definitions", "missing.json").assertFailed(2, "missing.json");
        mqsh.run("serve", "--allow-origin", "*").assertFailed(2, "is not an origin");
    }
}
