package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import mqsh.testing.ApiClient;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Eclipse Paho, pika, Qpid Proton and Mosquitto's clients see the same on the embedded broker as on RabbitMQ. */
class MqttParityIT {
    @TempDir
    Path folder;

    @Test
    void stockClientsSeeTheSameAsOnRabbitMq() throws Exception {
        RabbitMq rabbit = RabbitMq.node();
        List<String> expected = play(rabbit.api(), rabbit.mqttPort(), rabbit.amqpPort());

        try (EmbeddedBroker broker =
                EmbeddedBroker.builder().listen(Protocol.MQTT, 0).start()) {
            ApiClient api = new ApiClient(broker.address(Protocol.HTTP), "guest", "guest");
            assertThat(play(api, broker.port(Protocol.MQTT), broker.port(Protocol.AMQP)))
                    .hasSizeGreaterThan(90)
                    .hasSameSizeAs(expected)
                    .zipSatisfy(expected, (seen, wanted) -> assertThat(seen).isEqualTo(wanted));
        }
    }

    private List<String> play(ApiClient api, int mqttPort, int amqpPort) throws Exception {
        String vhost = api.createVhost();
        String user = "user-" + vhost;
        try {
            api.putUser(user, "");
            api.permit(vhost, user, ".*", ".*", ".*");
            api.call("PUT", "topic-permissions/" + vhost + "/" + user, """
                    {"exchange": "amq.topic", "write": "^own.{client_id}$", "read": "^own.{client_id}$"}""");
            Path script = Path.of(getClass().getResource("clients/mqtt.py").toURI());
            return run("""
                    /usr/bin/python3 '%s' %d %d %s %s %s
                    login='-h 127.0.0.1 -p %2$d -u %4$s:guest -P guest -q 1'
                    mosquitto_sub $login -V mqttv311 -c -i shell -t 'shell/#' -E
                    mosquitto_pub $login -V mqttv5 -t shell/a -m waited -D publish user-property k v
                    mosquitto_sub $login -V mqttv5 -c -i shell -t 'shell/#' -C 1 -F '%%t %%q %%P %%p'
                    """.formatted(script, mqttPort, amqpPort, vhost, user, ApiClient.PASSWORD));
        } finally {
            api.deleteVhost(vhost);
            api.request("DELETE", "users/" + user, null);
        }
    }

    private List<String> run(String script) throws Exception {
        Path output = Files.createTempFile(folder, "mqtt", ".out");
        Path errors = Files.createTempFile(folder, "mqtt", ".err");
        Process process = new ProcessBuilder("bash", "-ec", script)
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            boolean ended = process.waitFor(3, TimeUnit.MINUTES);
            assertThat(ended && process.exitValue() == 0)
                    .as(Files.readString(errors))
                    .isTrue();
            return Files.readAllLines(output);
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
