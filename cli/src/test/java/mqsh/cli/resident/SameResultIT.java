package mqsh.cli.resident;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.ResidentRig;
import mqsh.server.Protocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nobody can tell, except by the clock. What cannot be the same is declined before it has any effect. */
class SameResultIT extends OnResident {
    /** Each script runs on an empty queue twice: in JVMs of its own, and with none. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                // Every byte, through each kind of input and output.
                "mqsh send q -n 3 <bytes; mqsh receive q -o raw; mqsh receive q -o raw | cat; mqsh receive q -o raw >>f; cat f",
                "cat bytes | mqsh send q; mqsh peek q -o json 2>&1",
                "mqsh send q $'\\xe2\\x82\\xac \\\\n %s \"\\n' -H $'h=\\t' --type ''; mqsh receive q -o json; mqsh send q $'\\xff'",
                // A file's position is shared with what comes before and after.
                "{ read -r first; mqsh send q; cat; } <lines; { echo a; mqsh receive q; echo b; } >f 2>&1; cat f",
                "while read -r line; do mqsh -q send q \"$line\"; done <lines; cat lines | { mqsh receive q -n 2; cat; }",
                "mqsh send ordres x; echo $?; mqsh receive q -t 0; echo $?; mqsh send q -f missing",
                "mqsh send q x; mqsh receive q >/dev/full",
                "mkdir -p sub; echo here >sub/body; cd sub; mqsh send q -f body; MQSH_URL= mqsh -u \"$MQSH_URL\" receive q",
                "mqsh send q '{\"a\": 1}'; script -qec 'mqsh queue list -o raw; mqsh route -e amq.direct -k k' /dev/null",
            })
    void theBytesAndTheStatusAreThoseOfAJvmOfItsOwn(String script) throws Exception {
        byte[] bytes = new byte[70_000];
        new Random(1).nextBytes(bytes);
        Files.write(home.resolve("bytes"), bytes);
        Files.writeString(home.resolve("lines"), "one\ntwo\n");

        List<String> own = outcomeOf(mqsh, script);
        assertThat(outcomeOf(resident, script)).isEqualTo(own);
        assertThat(own.get(1) + own.get(2)).isNotEmpty().doesNotContain("not found");
    }

    private String withoutPassword() {
        return "amqp://guest@127.0.0.1:" + broker.amqpPort();
    }

    private List<String> outcomeOf(Cli cli, String script) throws Exception {
        mqsh.ok("queue", "purge", "q", "--force");
        Files.deleteIfExists(home.resolve("f"));
        Outcome outcome = cli.bash(script);
        return List.of(
                "exit " + outcome.status(),
                new String(outcome.bytes(), ISO_8859_1).replaceAll("\"received[^,]*,", ""),
                outcome.err(),
                "left " + queue.counts().ready());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mqsh subscribe q",
                "mqsh dump q --take",
                "mqsh receive q --all",
                "mqsh receive q --where true",
                "mqsh receive q -n 1001",
                "mqsh receive q -t 1h",
                "mqsh send q x --count=5000",
                "echo x | mqsh send q -ql",
                "mqsh send q x --rate 1",
                "mqsh send q x --verbose",
                "mqsh expect q -- true",
                "mqsh doctor",
                "mqsh",
                "mqsh -u mem: send q x",
                "mqsh -u local send q x",
                "mqsh -u jms:jndi.properties send q x",
                "mqsh completion bash --names queue -- -u mem:",
                "mqsh --context asks send q x",
                "ln -sf /dev/stdin password; mqsh --context piped send q x <<<secret",
                "mqsh send q -f <(echo x)",
                "mqsh send q -f/dev/stdin <<<x",
                "ln -s /dev/fd link; mqsh send q -f link/5 5<<<x",
                "mkfifo fifo; mqsh send q -f fifo",
                "mqsh -u 'amqps://127.0.0.1:1?cacertfile=/dev/fd/5' send q x 5</dev/null",
                "head -c 2000000 /dev/zero >big; mqsh send q <big",
                "mqsh send q <&-",
                "mqsh receive q >&-",
                "script -qec 'mqsh queue purge q' /dev/null",
                "script -qec 'mqsh send q' /dev/null",
                "ulimit -f 1; mqsh receive q",
                "mqsh -u 'activemq://127.0.0.1:1?jms.clientID=c' send q x",
                "TZ=Asia/Tokyo mqsh receive q",
                "LC_ALL=de_DE.ISO-8859-1 mqsh receive q",
                "MQSH_JAVA_OPTS=-Dx=y mqsh receive q",
                "JAVA_TOOL_OPTIONS=-Dx=y mqsh receive q",
                "BASH_ENV=/dev/null mqsh receive q",
                "MQSH_RESIDENT=off mqsh receive q",
                "mkdir gone; cd gone; rmdir ../gone; mqsh receive q",
            })
    void whatWouldDifferIsDeclinedBeforeItHasAnyEffect(String script) throws Exception {
        broker.send("q", "kept");
        mqsh.ok("context", "add", "asks", withoutPassword(), "--password-command", "touch asked; echo guest");
        Files.writeString(home.resolve("password"), "guest");
        mqsh.ok("context", "add", "piped", withoutPassword(), "--password-file", "password");

        Outcome outcome = resident.bash(script);

        assertThat(outcome.status()).as(outcome.err()).isEqualTo(ResidentRig.DECLINED);
        assertThat(outcome.out()).isEmpty();
        assertThat(home.resolve("asked")).doesNotExist();
        assertThat(mqsh.ok("receive", "q", "--all").lines()).containsExactly("kept");
    }

    @Test
    void aDeclinedCommandStillHasAllItsInputAndDescriptors() throws Exception {
        rig.offering(mqsh)
                .bash("printf 'a\\nb\\n' | mqsh send q --lines -f - -f /dev/fd/9 -f /dev/fd/7 9<<<c 7<<<d")
                .assertOk();

        assertThat(mqsh.ok("receive", "q", "--all").lines()).containsExactly("a", "b", "c", "d");
    }

    @Test
    void contextsAndVariablesAreReadAnewEachTime() throws Exception {
        Cli unset = rig.insisting(Cli.in(home));
        mqsh.ok("context", "add", "c", withoutPassword(), "--password-env", "SECRET");
        mqsh.ok("context", "use", "c");
        unset.bash("SECRET=guest mqsh send q 1").assertOk();
        unset.bash("SECRET=wrong mqsh send q 2").assertFailed(6, "login");

        mqsh.ok("context", "remove", "c");
        mqsh.ok("context", "add", "c", broker.amqpUrl(), "--read-only");
        unset.bash("mqsh --context c send q 3").assertFailed(6, "read-only");
        assertThat(queue.counts().published()).isEqualTo(1);
    }

    @Test
    void noOptionOutlivesItsCommand() throws Exception {
        Outcome outcome = resident.bash("""
                mqsh send q 1 -q -H a=b --type t -n 2 -o json >/dev/null
                mqsh receive q -n 2 -o json >/dev/null
                mqsh send q 2
                mqsh receive q -o json
                """).assertOk();

        assertThat(outcome.err()).isEqualTo("Sent 1 message to queue 'q'.\n");
        assertThat(outcome.out()).contains("\"2\"").doesNotContain("\"a\"", "\"t\"");
    }

    @Test
    void commandsThatShareAFileKeepTheirLinesWhole() throws Exception {
        mqsh.ok("send", "q", "{{seq}}" + "x".repeat(40_000), "--template", "-n", "24");

        Outcome outcome = rig.offering(mqsh)
                .bash("seq 24 | xargs -P 6 -I{} mqsh receive q")
                .assertOk();

        assertThat(outcome.lines()).hasSize(24).doesNotHaveDuplicates().allMatch(line -> line.matches("\\d+x{40000}"));
    }

    @Test
    void itSendsAndReceivesOnTheOtherBrokersToo() throws Exception {
        broker.declareQueue("resident");
        for (String url : List.of(
                EmbeddedActiveMq.shared().url(),
                EmbeddedArtemis.shared().url(),
                "stomp://guest:guest@127.0.0.1:" + broker.embedded().port(Protocol.STOMP))) {
            Outcome outcome =
                    rig.insisting(Cli.in(home).on(url)).bash("mqsh send resident x --create && mqsh receive resident");

            assertThat(outcome.assertOk().lines()).containsExactly("x");
        }
    }

    @Test
    void everyBriefCommandExists() throws Exception {
        assertThat(mqsh.ok("manual").lines().stream().map(line -> line.replaceFirst("^#+ (mqsh )?", "")))
                .containsAll(BriefCommands.names());
    }
}
