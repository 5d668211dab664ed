package mqsh.cli.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.cli.mqtt.MqttServer;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;

/** Only scripts/test-faults runs it. */
class MqttFaultsOnRabbitMqDrill extends MqttFaults {
    @Override
    MqttServer start() throws Exception {
        return MqttServer.rabbitMq();
    }

    /** RabbitMQ drops the messages at QoS 0 that it has dequeued and not yet sent when a client disconnects. */
    @Test
    void takingOneOfABacklogAtQos0LosesNone() throws Exception {
        String topic = queueOf(List.of());
        Cli mqsh = mqsh(port());
        mqsh.ok("send", topic, "x", "--transient", "-n", "5000");
        mqsh.ok("send", topic, "last");

        Outcome one = mqsh.ok("receive", topic, "--durable", MqttServer.nameOf(topic), "-t", "60s");

        int saved = Integer.parseInt(one.err().replaceFirst("(?s).*also sent (\\d+) .*", "$1"));
        assertThat(saved + consumeAll(topic).size()).isEqualTo(5000);
    }
}
