package mqsh.cli.command.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import mqsh.cli.contract.AmqpBrokerUnderTest;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DumpFileTest extends OnEmbedded implements AmqpBrokerUnderTest {
    @Override
    public Cli mqsh() {
        return mqsh;
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders.jsonl", "orders.jsonl.gz"})
    void aDumpFileReplays(String file) throws IOException {
        String queue = queueOf(5_000);

        assertThat(mqsh().ok("dump", queue, file, "--take", "-o", "json")
                        .json()
                        .path("dumped")
                        .asInt())
                .isEqualTo(5_000);

        assertThat(ready(queue)).isZero();
        assertThat(Files.readAllBytes(mqsh().home().resolve(file))[0])
                .isEqualTo((byte) (file.endsWith(".gz") ? 0x1f : '{'));
        mqsh().ok("replay", file);
        assertThat(drain(queue)).isEqualTo(numbers(1, 5_000));
    }

    @Test
    void packedDumpsThatWereJoinedOrCutShortGiveAllThatTheyHold() throws IOException {
        String queue = queueOf(3);
        mqsh().ok("dump", queue, "part.gz", "--take");
        byte[] part = Files.readAllBytes(mqsh().home().resolve("part.gz"));
        Path joined = Files.write(mqsh().home().resolve("joined.gz"), part);
        Files.write(joined, Arrays.copyOf(part, part.length - 8), StandardOpenOption.APPEND);

        mqsh().run("replay", "joined.gz").assertFailed(2, "ends early", "Sent 6 messages");

        assertThat(drain(queue)).containsExactly("1", "2", "3", "1", "2", "3");
    }

    @Test
    void aFileIsNeverOverwrittenInSilenceNorByADumpThatCannotBegin() throws IOException {
        String queue = queueOf(2);
        Path file = Files.writeString(mqsh().home().resolve("earlier.jsonl"), "precious\n".repeat(100));

        mqsh().run("dump", queue, "earlier.jsonl", "--take").assertFailed(6, "exists", "--force");
        mqsh().run("dump", "topic://news", "earlier.jsonl", "--force").assertFailed(2);
        mqsh().run("dump", "topic://news", "new.jsonl").assertFailed(2);
        mqsh().run("dump", queue, "absent/new.jsonl", "--take").assertFailed(2, "cannot write", "absent");

        assertThat(Files.readAllLines(file)).hasSize(100);
        assertThat(file.resolveSibling("new.jsonl")).doesNotExist();
        mqsh().atTerminal().withInput("y\n").ok("dump", queue, "earlier.jsonl");
        assertThat(Files.readAllLines(file)).hasSize(2);
    }

    @Test
    void takingOntoATerminalAsksFirst() {
        String queue = queueOf(2);

        mqsh().atTerminal().withInput("\n").run("dump", queue, "--take").assertFailed(6, "nothing was changed");
        assertThat(ready(queue)).isEqualTo(2);

        assertThat(mqsh().atTerminal()
                        .withInput("y\n")
                        .ok("dump", queue, "--take")
                        .lines())
                .hasSize(2);
    }

    @Test
    void aScriptDumpsAndMovesToTheSameNameInAnotherVirtualHost() {
        Outcome script = Cli.in(mqsh().home()).on("mem:").withInput("""
                send q hello --create
                dump q scripted.jsonl
                vhost create other
                move q q --to-vhost other --create
                replay scripted.jsonl --vhost other
                receive q --all --vhost other
                """).ok("run", "-");

        assertThat(script.lines()).containsExactly("hello", "hello");
    }

    @Test
    void forcingATakeKeepsWhatEarlierOnesWrote() throws IOException {
        String queue = queueOf(6);

        for (int count = 1; count <= 3; count++) {
            mqsh().ok("dump", queue, "taken.jsonl", "--take", "--force", "--count", String.valueOf(count));
        }
        mqsh().run("dump", queue, "/dev/null", "--take").assertFailed(6, "saves them nowhere");

        for (String file : List.of("taken.jsonl.1", "taken.jsonl.2", "taken.jsonl")) {
            mqsh().ok("replay", file);
        }
        assertThat(drain(queue)).isEqualTo(numbers(1, 6));
    }
}
