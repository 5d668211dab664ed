package mqsh.cli.incident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import mqsh.cli.testing.Cli;
import mqsh.server.Protocol;
import org.junit.jupiter.api.Test;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.retry.MessageRecoverer;
import org.springframework.amqp.rabbit.retry.RepublishMessageRecoverer;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.amqp.RabbitAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** A Spring Boot application fails on orders, gives them up in its own way, and handles them once they are repaired. */
class SpringFailuresTest extends OnOneBroker {
    @SpringBootConfiguration(proxyBeanMethods = false)
    @ImportAutoConfiguration(RabbitAutoConfiguration.class)
    static class Billing {
        private final BlockingQueue<String> billed = new LinkedBlockingQueue<>();

        @Bean
        MessageRecoverer giveUp(RabbitTemplate template) {
            return new RepublishMessageRecoverer(template, "errors");
        }

        @RabbitListener(queues = {"billing", "refunds"})
        void bill(byte[] order) throws IOException {
            JsonNode fields = JSON.readTree(order);
            if (!fields.path("currency").asText().equals("EUR")) {
                throw new IllegalArgumentException("order " + fields.path("id") + " has an unknown currency");
            }
            billed.add(fields.path("id").asText());
        }
    }

    private void bound(String queue, String exchange, String key) {
        mqsh().ok("queue", "create", queue);
        mqsh().ok("bind", exchange, queue, "-k", key);
    }

    private void awaitFailures(int count) {
        await().atMost(Cli.PATIENCE)
                .until(() -> mqsh().ok("dump", "failed").lines().size() == count);
    }

    @Test
    void failuresAreFoundCountedRepairedAndHandled() throws Exception {
        mqsh().ok("exchange", "create", "shop", "--type", "topic");
        mqsh().ok("exchange", "create", "errors", "--type", "topic");
        bound("billing", "shop", "order.*");
        bound("refunds", "shop", "refund.*");
        bound("audit", "shop", "refund.*");
        bound("failed", "errors", "error.#");
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        try (ConfigurableApplicationContext application = new SpringApplicationBuilder(Billing.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(
                        "spring.rabbitmq.addresses=" + broker.url(Protocol.AMQP),
                        "spring.rabbitmq.listener.simple.retry.enabled=true",
                        "spring.rabbitmq.listener.simple.retry.max-attempts=1",
                        "spring.rabbitmq.listener.simple.receive-timeout=50ms")
                .run()) {
            BlockingQueue<String> billed = application.getBean(Billing.class).billed;
            mqsh().ok(
                            "send",
                            "-e",
                            "shop",
                            "-k",
                            "order.eu",
                            "{\"id\":{{seq}},\"currency\":\"EURO\"}",
                            "--template",
                            "-n",
                            "2");
            mqsh().ok("send", "-e", "shop", "-k", "refund.eu", "{\"id\":3,\"currency\":\"EURO\"}");
            awaitFailures(3);

            assertThat(rows(
                            mqsh().ok("dead-letters", "list", "failed", "-o", "json"),
                            "queue",
                            "reason",
                            "cause",
                            "messages"))
                    .containsExactly(
                            "billing|java.lang.IllegalArgumentException|order * has an unknown currency|2",
                            "|java.lang.IllegalArgumentException|order 3 has an unknown currency|1");

            // Unrepaired they fail again, and Spring now records the way by which mqsh sent them.
            assertThat(mqsh().ok("dead-letters", "retry", "failed").err())
                    .contains("2 to 'billing'", "any of 'audit', 'refunds'");
            awaitFailures(3);

            String repair = ".json.currency = \"EUR\"";
            mqsh().ok("dead-letters", "retry", "failed", "--transform", repair);
            mqsh().ok("dead-letters", "retry", "failed", "--transform", repair, "--to", "refunds");

            await().atMost(Cli.PATIENCE).until(() -> billed.size() == 3);
            assertThat(billed).containsExactlyInAnyOrder("1", "2", "3");
        }
        assertThat(drain("failed")).isEmpty();
        assertThat(drain("audit")).hasSize(1);
    }
}
