package mqsh.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Clients in other languages, unchanged. */
class StockClientsIT extends BrokerFixture {

    @BeforeEach
    void start() throws Exception {
        start(EmbeddedBroker.builder());
    }

    @Test
    void amqpToolsPublishAndConsume() throws Exception {
        String url = "--url=" + broker.amqpUrl();
        run("amqp-declare-queue", url, "--durable", "--queue=q");
        run("amqp-publish", url, "--routing-key=q", "--persistent", "--body=one");
        run("amqp-publish", url, "--routing-key=q", "--body=two");

        assertThat(run("amqp-get", url, "--queue=q")).isEqualTo("one");
        assertThat(run("amqp-consume", url, "--queue=q", "--count=1", "cat")).isEqualTo("two");
        assertThat(drain("q")).isEmpty();
    }

    @Test
    void pikaGetsConfirmsReturnsAndDirectReplies() throws Exception {
        String script = """
                import pika, sys
                channel = pika.BlockingConnection(pika.URLParameters(sys.argv[1])).channel()
                channel.confirm_delivery()
                try:
                    channel.basic_publish("", "nowhere", b"lost", mandatory=True)
                except pika.exceptions.UnroutableError as error:
                    print(error.messages[0].method.reply_text)
                queue = channel.queue_declare("", exclusive=True).method.queue
                def answered(channel, method, properties, body):
                    print(body.decode())
                    channel.stop_consuming()
                channel.basic_consume("amq.rabbitmq.reply-to", answered, auto_ack=True)
                channel.basic_publish("", queue, b"ping", pika.BasicProperties(reply_to="amq.rabbitmq.reply-to"))
                method, properties, body = channel.basic_get(queue, auto_ack=True)
                channel.basic_publish("", properties.reply_to, body + b" pong")
                channel.start_consuming()
                """;

        assertThat(run("/usr/bin/python3", "-c", script, broker.amqpUrl())).isEqualTo("NO_ROUTE\nping pong\n");
    }

    @Test
    void qpidProtonLogsInAnonymouslyAndGetsItsValuesBack() throws Exception {
        declare("q", Map.of());
        String script = """
                import os, sys, uuid
                from proton import Message, symbol, timestamp
                from proton.utils import BlockingConnection
                connection = BlockingConnection(sys.argv[1], max_frame_size=512)
                body = {"id": uuid.UUID(int=1), "at": timestamp(5), "pad": "x" * 5000}
                connection.create_sender("/queues/q").send(Message(body=body, subject="s", properties={"k": symbol("v")}))
                receiver = connection.create_receiver("/queues/q")
                message = receiver.receive()
                receiver.release(delivered=True)
                again = receiver.receive()
                receiver.accept()
                print(message.body == body, repr(message.properties["k"]), again.subject, again.first_acquirer, flush=True)
                connection.close()
                os._exit(0)
                """;
        assertThat(run("/usr/bin/python3", "-c", script, "amqp://127.0.0.1:" + broker.port(Protocol.AMQP)))
                .isEqualTo("True symbol('v') s False\n");
        assertThat(drain("q")).isEmpty();
    }

    @Test
    void amqplibClosesWhileItsPublishesAreStillOnTheirWay() throws Exception {
        assertThat(System.getenv("NODE_PATH"))
                .as("NODE_PATH, which scripts/test sets")
                .isNotNull();
        assertThat(run("node", client("amqplib.js"), broker.amqpUrl())).isEqualTo("true 7\n");
    }

    @Test
    void theGoClientClosesFromManyGoroutines() throws Exception {
        // Debian's Go libraries are sources under this path, and not modules.
        assertThat(run(
                        "env",
                        "GO111MODULE=off",
                        "GOPATH=/usr/share/gocode",
                        "CGO_ENABLED=0",
                        "go",
                        "run",
                        client("close.go"),
                        broker.amqpUrl()))
                .isEqualTo("closed\n");
    }

    private String client(String file) throws Exception {
        return Path.of(getClass().getResource("clients/" + file).toURI()).toString();
    }

    private static String run(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try {
            assertThat(process.waitFor(120, TimeUnit.SECONDS))
                    .as("%s ended", command[0])
                    .isTrue();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.exitValue()).as(output).isZero();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
