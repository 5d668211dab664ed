package mqsh.cli.command.top;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import mqsh.cli.shell.Pane;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import org.junit.jupiter.api.Test;

/** {@code top} on a real terminal. */
class TopIT extends OnRabbitMq {
    @Test
    void itIsWorkedByKeysAt80By24AndFollowsAResize() throws Exception {
        Cli mqsh = mqsh();
        try (Connection application = connect()) {
            Channel channel = application.createChannel();
            for (int i = 10; i < 40; i++) {
                channel.queueDeclare("filler." + i, true, false, false, null);
            }
            channel.queueDeclare("長い名前".repeat(15), true, false, false, null);
            mqsh.ok("send", "orders", "{\"id\": 41}", "--create", "-n", "2");
            mqsh.ok("bind", "amq.topic", "orders", "-k", "order.#");
            mqsh.ok("queue", "create", "fragile", "--type", "quorum", "--arg", "x-delivery-limit=0");
            mqsh.ok("send", "fragile", "kept");
            channel.basicConsume("filler.39", false, "worker-1", (tag, message) -> {}, tag -> {});

            // Without new samples, only the keys and the resize draw the screen.
            try (Pane pane = new Pane(mqsh, "mqsh top --interval 1h", 80, 24)) {
                pane.shows("33 queues")
                        .shows("1 consumer; showing 1-20")
                        .shows("> orders")
                        .endsWith("r reverse");
                pane.press("End").shows("showing 14-33").shows("> 長い名前").shows("…");
                pane.resize(120, 40).shows("1 consumer\n").shows("orders").endsWith("r reverse");
                await().atMost(Cli.PATIENCE)
                        .untilAsserted(() -> assertThat(pane.screen()).hasLineCount(40));
                pane.resize(40, 10).shows("MESSAGES UNACKED  CONS").endsWith("…");
                pane.resize(80, 24).endsWith("r reverse");

                pane.type("sss").shows("by consumers").shows("> filler.39");
                pane.type("/qq").shows("0 queues with 'qq'").press("BSpace").press("BSpace");
                pane.enter("ORD").shows("1 queue with 'ORD'");
                pane.press("Enter")
                        .shows("Queue 'orders'")
                        .shows("amq.topic  order.#")
                        .shows("none");
                pane.type("p")
                        .shows("Peek at queue 'orders'")
                        .shows("\"id\": 41")
                        .shows("Showed 2 messages");
                pane.press("Left")
                        .shows("Bindings")
                        .press("Left")
                        .shows("1 queue with")
                        .press("Escape")
                        .shows("33 queues");

                pane.enter("/fragile")
                        .type("p")
                        .shows("delivery limit of 0")
                        .press("Left")
                        .shows("1 queue with")
                        .press("Escape")
                        .shows("33 queues");
                await().atMost(Cli.PATIENCE)
                        .until(() -> api.call("GET", "consumers/" + vhost, null)
                                .toString()
                                .contains("worker-1"));
                pane.enter("/39").press("Enter").shows("worker-1");
                pane.type("q").shows("ended with 0");
                assertThat(pane.screen()).doesNotContain("filler");
            }
        }
        awaitReady("orders", 2);
        assertThat(drain("fragile")).containsExactly("kept");
    }
}
