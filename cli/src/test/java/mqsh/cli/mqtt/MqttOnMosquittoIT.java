package mqsh.cli.mqtt;

import static org.assertj.core.api.Assertions.assertThat;

import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Mosquitto;
import mqsh.cli.testing.Outcome;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.Test;

class MqttOnMosquittoIT extends MqttContract {
    @Override
    MqttServer start() throws Exception {
        return MqttServer.mosquitto();
    }

    @Test
    void aLargeBacklogAtQos0IsReadOrSavedWhole() throws Exception {
        try (Mosquitto queuing = Mosquitto.start(home, "queue_qos0_messages true")) {
            Cli mqsh = mqsh().on("mqtt://127.0.0.1:" + queuing.port());
            mqsh.run("receive", "topic://big", "--durable", "big", "-t", "0").assertFailed(3);
            mqsh.withInput("x".repeat(1 << 20)).ok("send", "topic://big", "--transient", "-n", "45");

            Outcome one = mqsh.ok("receive", "topic://big", "--durable", "big", "-t", "60s");

            assertThat(one.lines()).hasSize(1);
            assertThat(one.err()).contains("also sent 44 messages at QoS 0");
        }
    }

    @Test
    void tlsVerifiesBothSides() throws Exception {
        RabbitMq files = RabbitMq.node();
        try (Mosquitto secure = Mosquitto.start(
                home, """
                cafile %s
                certfile %s
                keyfile %s
                require_certificate true
                """.formatted(files.tls("ca.pem"), files.tls("server.pem"), files.tls("server.key")))) {
            String send = "send topic://a x --cert-file " + files.tls("client.pem") + " --key-file "
                    + files.tls("client.key");
            String[] trusting = (send + " --ca-file " + files.tls("ca.pem")).split(" ");

            mqsh().on("mqtts://localhost:" + secure.port()).ok(trusting);
            mqsh().on("mqtts://127.0.0.1:" + secure.port()).run(trusting).assertFailed(5, "host name");
            mqsh().on("mqtts://localhost:" + secure.port()).run(send.split(" ")).assertFailed(5, "not trusted");
        }
    }
}
