package mqsh.cli.mqtt;

import mqsh.cli.testing.Mosquitto;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.Test;

class MqttOnMosquittoIT extends MqttContract {
    @Override
    MqttServer start() throws Exception {
        return MqttServer.mosquitto();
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
