package mqsh.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import mqsh.cli.error.Failure;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LexerTest {
    private static final Map<String, String> VARIABLES = Map.of("A", "one two", "EMPTY", "", "HOME", "/home/a");

    private static List<String> words(String line) {
        return Lexer.statements(line)
                .get(0)
                .expand(VARIABLES, command -> "<" + command.words().get(0).text() + ">");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a  'b c' \"d e\" f\\ g",
                "'it'\\''s' \"say \\\"hi\\\"\" '' \"\"",
                "\"\\n\\$\\\\\" '\\n' \\n",
                "a#b '#c' # comment 'x",
                "\"${A}\" \"$A.x\" '$A' \\$A \"$\" a$",
                "\"${EMPTY:-none}\" \"${NOPE:-a b}\" \"$EMPTY\"",
                "a \\\n  b\\\nc \"d\\\ne\" 'f\\\ng' \"h\ni\"",
                "{\"id\":1} ~/x a~ '{\"a\": \"|&;\"}' é€"
            })
    void splitsAsShDoes(String line) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("sh");
        builder.environment().putAll(VARIABLES);
        Process sh = builder.start();
        try (OutputStream in = sh.getOutputStream()) {
            in.write(("printf '%s\\0' " + line).getBytes(UTF_8));
        }
        assertThat(String.join("\0", words(line)) + "\0")
                .isEqualTo(new String(sh.getInputStream().readAllBytes(), UTF_8));
    }

    @Test
    void aValueStaysOneWordOfText() {
        assertThat(Lexer.statements("send $X").get(0).expand(Map.of("X", "a 'b' $Y; c"), command -> ""))
                .containsExactly("send", "a 'b' $Y; c");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a | b",
                "a > f",
                "a; b",
                "a &",
                "$(date",
                "$()",
                "$(a | b)",
                "$(a\n)",
                "\"`date`\"",
                "\"$5\"",
                "${A",
                "$'x'",
                "'a",
                "${NOPE}"
            })
    void refusesWhatShWouldReadOtherwise(String line) {
        assertThatThrownBy(() -> words(line)).isInstanceOf(Failure.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    connect amqp://app:hunter2@mq/shop        | connect amqp://app:${PASSWORD}@mq/shop
                    -u 'amqp://app:hun ter@2@mq' wait         | -u amqp://app:${PASSWORD}@mq wait
                    connect "amqp://app:${SECRET}@mq"         | connect "amqp://app:${SECRET}@mq"
                    connect 'tcp://mq?jms.password=hunter2'   | connect 'tcp://mq?jms.password='${PASSWORD}
                    --api app:hunter2@mq wait                 | --api app:${PASSWORD}@mq wait
                    -u amqp:/app:hunter2@mq wait              | -u amqp:/app:${PASSWORD}@mq wait
                    -u amqp://app:hunter2 wait                | -u amqp://app:${PASSWORD} wait
                    -u amqp://app@mq:5672 wait                | -u amqp://app@mq:5672 wait
                    set DB_PASSWORD hunter2                   | set DB_PASSWORD ${PASSWORD}
                    set PASS=hunter2                          | set PASS=${PASSWORD}
                    send q --password hunter2                 | send q --password ${PASSWORD}
                    wait --http-header 'Bearer hunter2'       | wait --http-header ${PASSWORD}
                    wait '--http-header=Basic aHVudGVyMg=='   | wait --http-header=${PASSWORD}
                    wait --connect-header aHVudGVyMg==        | wait --connect-header ${PASSWORD}
                    wait --http-header 'X-Id=Bearer hunter2'  | wait --http-header X-Id=${PASSWORD}
                    wait --http-header Cookie=id=hunter2      | wait --http-header Cookie=${PASSWORD}
                    wait --http-header "$HEADER"              | wait --http-header "$HEADER"
                    --http-header=Origin=http://shop wait     | --http-header=Origin=http://shop wait
                    wait # amqp://app:hunter2@mq              | wait
                    user password alice --password-file a.txt | user password alice --password-file a.txt
                    """)
    void hidesPasswords(String typed, String kept) {
        assertThat(Lexer.statements(typed).get(0).withoutPasswords(typed)).isEqualTo(kept);
    }
}
