package mqsh.cli.mqtt;

import static org.assertj.core.api.Assertions.assertThat;

import mqsh.cli.testing.Cli;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.Test;

class MqttOnRabbitMqIT extends MqttContract {
    @Override
    MqttServer start() throws Exception {
        return MqttServer.rabbitMq();
    }

    @Test
    void aBrokerThatHangsUpOnMqtt5IsSpokenToIn311() {
        Cli old = mqsh().on(
                        "mqtt://guest:guest@127.0.0.1:" + RabbitMq.node("3.10").mqttPort());

        assertThat(old.ok("doctor").out()).contains("MQTT 3.1.1");
        old.ok("send", "topic://" + newName(), "x");
    }
}
