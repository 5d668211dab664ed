package mqsh.cli.hazard;

import static org.assertj.core.api.SoftAssertions.assertSoftly;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every driver and the management client, against each kind of broken broker. They all run at once, since most wait. */
class BrokenBrokerTest {
    private static final List<String> URLS = List.of(
            "amqp://%s",
            "amqps://%s",
            "stomp://%s",
            "stomp+ssl://%s",
            "ws://%s/ws",
            "ajax+http://%s/amq",
            "rest+http://%s/api/message",
            "activemq://%s",
            "artemis://%s");

    @TempDir
    Path home;

    @Test
    void eachCommandEndsWithAClearErrorThatHoldsNoPassword() throws IOException {
        List<BrokenBroker> brokers = new ArrayList<>();
        Map<String, Cli.Running> commands = new LinkedHashMap<>();
        try {
            for (BrokenBroker.Fault fault : BrokenBroker.Fault.values()) {
                BrokenBroker broker = new BrokenBroker(fault);
                brokers.add(broker);
                String login = "app:s3cret@" + broker.address();
                for (String url : URLS) {
                    Cli mqsh = Cli.in(home).on(url.formatted(login), "http://" + login);
                    commands.put(fault + " send " + url, start(mqsh, "send", "q", "hello", "--timeout", "1s"));
                    commands.put(
                            fault + " receive " + url,
                            url.contains("+http")
                                    ? start(mqsh, "receive", "q", "--at-most-once")
                                    : start(mqsh, "receive", "q"));
                }
                // The management client gives a silent API a minute, which is too long to wait for here.
                if (fault != BrokenBroker.Fault.HANGS && fault != BrokenBroker.Fault.STOPS_IN_AN_HTTP_BODY) {
                    commands.put(
                            fault + " management",
                            start(Cli.in(home).on("amqp://" + login, "http://" + login), "user", "list"));
                }
            }
            assertSoftly(softly -> commands.forEach((name, command) -> {
                Outcome outcome = command.finish();
                softly.assertThat(outcome.status()).as(name).isIn(5, 6, 8, 70);
                softly.assertThat(outcome.out()).as(name).isEmpty();
                softly.assertThat(outcome.err()).as(name).doesNotContain("s3cret", "\033", "mqsh: unexpected");
            }));
        } finally {
            for (BrokenBroker broker : brokers) {
                broker.close();
            }
        }
    }

    private static Cli.Running start(Cli mqsh, String... command) {
        List<String> line = new ArrayList<>(List.of(command));
        line.addAll(List.of("--connect-timeout", "1s", "--verbose"));
        return mqsh.start(line.toArray(String[]::new));
    }
}
