package mqsh.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.ApiClient;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Plays each scenario on RabbitMQ and on the embedded broker, and requires the same notes from both. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Amqp1Parity {
    interface Scenario {
        void play(Side side) throws Exception;
    }

    /** One broker's virtual host, and what was seen there. */
    record Side(int port, String vhost, ApiClient api, List<String> notes) {
        String url() {
            return "amqp://guest:guest@127.0.0.1:" + port + "/" + vhost;
        }

        void note(Object... facts) {
            notes.add(Stream.of(facts).map(Amqp1Parity::shown).collect(Collectors.joining(" ")));
        }
    }

    private EmbeddedBroker embedded;
    private List<Side> sides;

    @BeforeAll
    void start() {
        embedded = EmbeddedBroker.start();
        RabbitMq rabbit = RabbitMq.node();
        ApiClient own = new ApiClient("http://127.0.0.1:" + embedded.port(Protocol.HTTP), "guest", "guest");
        sides = List.of(
                new Side(rabbit.amqpPort(), rabbit.api().createVhost(), rabbit.api(), new ArrayList<>()),
                new Side(embedded.port(Protocol.AMQP), own.createVhost(), own, new ArrayList<>()));
    }

    @AfterAll
    void stop() {
        sides.get(0).api().deleteVhost(sides.get(0).vhost());
        embedded.close();
    }

    void same(Scenario scenario) throws Exception {
        for (Side side : sides) {
            side.notes().clear();
            scenario.play(side);
        }
        assertThat(sides.get(0).notes()).isNotEmpty();
        assertThat(String.join("\n", sides.get(1).notes()))
                .isEqualTo(String.join("\n", sides.get(0).notes()));
    }

    /** With its type where that is not plain, and with maps in order. */
    private static String shown(Object value) {
        if (value instanceof Map<?, ?> map) {
            Map<String, String> sorted = new TreeMap<>();
            map.forEach(
                    (key, each) -> sorted.put(key.toString(), key.toString().endsWith("time") ? "TIME" : shown(each)));
            return sorted.toString();
        } else if (value instanceof Object[] array) {
            return "array" + shown(List.of(array));
        } else if (value instanceof List<?> list) {
            return list.stream().map(Amqp1Parity::shown).toList().toString();
        } else if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof Number ? value.getClass().getSimpleName() + ":" + value : String.valueOf(value);
    }
}
