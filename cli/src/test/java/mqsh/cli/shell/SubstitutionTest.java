package mqsh.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;

class SubstitutionTest extends OnEmbedded {
    private Outcome run(String script) throws IOException {
        Files.writeString(home.resolve("t.mqsh"), script);
        return mqsh.run("run", "t.mqsh");
    }

    private List<String> left() {
        return mqsh.ok("receive", "q", "--all").lines();
    }

    @Test
    void aValueIsOneWordAndIsNeverRun() throws IOException {
        String body = "a  'b' $(queue delete q --force) $X; \"c\"\n--help\n";
        mqsh.ok("send", "q", body, "--create");
        Outcome outcome = run(
                "set M $(mqsh receive q)\nsend q -- $M\nset N=\"<$(peek q \\\n --format '{{.body | length}}')>\"\necho $N");
        assertThat(outcome.out()).isEqualTo("<" + body.length() + ">\n");
        assertThat(mqsh.ok("receive", "q", "-o", "raw").out()).isEqualTo(body);
        run("$(echo queue) list").assertFailed(2, "never run");
    }

    @Test
    void aFailingCommandFailsTheLine() throws IOException {
        assertThat(run("echo a\nset M $(receive nope)\necho b")
                        .assertFailed(4, "t.mqsh:2: no queue 'nope'")
                        .lines())
                .containsExactly("a");
        run("set M $(date)").assertFailed(2, "unknown command 'date'");
        run("set M $(exit 0)").assertFailed(2, "exit cannot stand in");
        run("set M $(subscribe q --background)").assertFailed(2, "--background cannot stand in");
        run("echo " + "$(echo ".repeat(5000) + ")".repeat(5000)).assertFailed(2, "nested");
    }

    @Test
    void noMistakeOnTheLineLosesAMessage() throws IOException {
        mqsh.ok("send", "q", "one", "--create");
        run("set 1M $(receive q)").assertFailed(2, "set [NAME VALUE]");
        run("set $(receive q)").assertFailed(2, "set [NAME VALUE]");
        run("set M $(receive q) extra").assertFailed(2, "set [NAME VALUE]");
        run("set M $(receive q)$UNSET").assertFailed(2, "UNSET is not set");
        run("send typo $(receive q)").assertFailed(2, "set NAME $(receive ...)");
        assertThat(run("set M $(receive q -n 2 -t 300ms)").assertFailed(3).lines())
                .containsExactly("one");
        assertThat(left()).isEmpty();
    }

    @Test
    void aBinaryMessageStaysInItsQueue() throws IOException {
        Files.write(home.resolve("body"), new byte[] {'a', 0, (byte) 0xff});
        mqsh.ok("send", "q", "--file", "body", "--create");
        run("set M $(receive q)").assertFailed(2, "holds only text");
        assertThat(mqsh.ok("receive", "q", "-o", "json").out()).contains("YQD/");
    }

    @Test
    void idsAreFreshAndAPauseIsChecked() throws IOException {
        assertThat(run("set A $(uuid)\necho $A\nsleep 1ms\necho $(uuid)").lines())
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allMatch(id -> id.matches("[0-9a-f-]{36}"));
        run("sleep soon").assertFailed(2, "soon");
    }

    @Test
    void passwordsInsideStayOutOfTheHistory() {
        String line = "set N \"x$(-u amqp://app:hunter2@host  queue list)\"";
        assertThat(Lexer.statements(line).get(0).withoutPasswords(line))
                .isEqualTo("set N \"x$(-u amqp://app:${PASSWORD}@host queue list)\"");
    }

    @Test
    void completionFollowsTheOpenCommand() {
        String line = "set N $(queue show or";
        assertThat(LineParser.upTo(line, line.length()).words()).containsExactly("queue", "show", "or");
    }
}
