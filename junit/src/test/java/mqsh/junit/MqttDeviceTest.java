package mqsh.junit;

import static org.assertj.core.api.Assertions.assertThat;

import mqsh.testing.RawMqtt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MqttDeviceTest {
    @RegisterExtension
    final BrokerExtension broker = new BrokerExtension();

    @Test
    void aTestSeesWhatADevicePublishesAndAResetForgetsWhatIsRetained() {
        QueueProbe readings = broker.watch("amq.topic", "sensors.#");
        assertThat(broker.mqttUrl()).isEqualTo("mqtt://guest:guest@127.0.0.1:" + broker.mqttPort());

        try (RawMqtt device = new RawMqtt(broker.mqttPort(), RawMqtt.client("device"))) {
            device.publish(RawMqtt.text("sensors/hall", "21.5").withFlags(1, true));
            assertThat(readings.expect().text()).isEqualTo("21.5");

            broker.reset();
            device.subscribe("sensors/hall");
            broker.send("amq.topic", "sensors.hall", "after the reset");
            assertThat(device.takeText()).isEqualTo("after the reset");
        }
    }
}
