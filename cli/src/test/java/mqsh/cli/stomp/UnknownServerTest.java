package mqsh.cli.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import mqsh.cli.contract.TopicContract;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Artemis without its server header stands for a server that mqsh does not know. */
class UnknownServerTest implements TopicContract {
    private static EmbeddedArtemis artemis;

    @TempDir
    Path home;

    @BeforeAll
    static void start() {
        artemis = EmbeddedArtemis.start(";disableStompServerHeader=true;anycastPrefix=/queue/;multicastPrefix=/topic/");
    }

    @AfterAll
    static void stop() {
        artemis.close();
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(artemis.url().replace("artemis:", "stomp:"));
    }

    @Test
    void whatCannotBeKnownIsRefusedOrSaid() {
        String from = fill(newName(), 3);
        String to = newName();

        mqsh().run("move", from, to).assertFailed(6, "does not know this kind", "--force");
        mqsh().run("receive", from, "--where", ".json == 2").assertFailed(6, "--force");
        mqsh().run("receive", from, "--selector", "a = 1").assertFailed(6, "may ignore the selector");
        mqsh().run("expect", to, "--none", "-t", "100ms").assertFailed(6, "does not say");

        assertThat(mqsh().ok("move", from, to, "--force").err()).contains("taken for its end");
        assertThat(mqsh().ok("receive", to, "-n", "3", "-t", "60s").lines()).isEqualTo(numbers(1, 3));
    }
}
