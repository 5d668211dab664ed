package mqsh.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.testing.FuzzTarget;

/** Scripts are read and expanded, and never run. */
class ScriptFuzzTest implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts(
                "# note\nmqsh send q \"a $A ${B:-b} \\\" \" 'c\nd' \\\n ~/x\nset PASSWORD x\nconnect amqp://u:${A}@h --token t|");
    }

    @Override
    public void accept(byte[] input) {
        String text = new String(input, UTF_8);
        for (Statement statement : Lexer.statements(text)) {
            statement.withoutPasswords(text);
            try {
                assertThat(statement.expand(Map.of("A", "a b", "HOME", "/"), command -> "a b"))
                        .hasSameSizeAs(statement.words());
            } catch (Failure refusal) {
                assertThat(refusal).isInstanceOf(UsageException.class);
            }
        }
    }
}
