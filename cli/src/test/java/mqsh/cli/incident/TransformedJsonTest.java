package mqsh.cli.incident;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import mqsh.cli.driver.Delivery;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.jq.Jq;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.repair.Transform;
import mqsh.cli.repair.Unrepairable;
import mqsh.model.Message;
import org.junit.jupiter.api.Test;

/** A change is written into the old text. Whatever that looks like, the new one must say what jq yielded. */
class TransformedJsonTest {
    private static final List<String> SCALARS =
            List.of("1", "-0", "1.50", "1E+2", "true", "null", "\"\"", "\"\\u00e9\\\\\"", "\"},]\\\"\"", "\"€\"");
    private static final List<String> CHANGES = List.of(
            "[., 1]",
            "if type == \"object\" then .k1 = \"new\\n\" | del(.k0) elif type == \"array\" then reverse else 2 end",
            "walk(if type == \"number\" then 7 else . end)",
            "walk(if type == \"object\" then to_entries | reverse | from_entries | .z = [] elif type == \"array\" then .[1:] + [{}] else . end)");

    private final Random random = new Random(1);
    private boolean keyTwice;

    private String space() {
        return List.of("", "", " ", "\r\n\t").get(random.nextInt(4));
    }

    private String value(int depth) {
        int kind = depth == 0 ? 2 : random.nextInt(3);
        if (kind == 2) {
            return SCALARS.get(random.nextInt(SCALARS.size()));
        }
        List<String> parts = new ArrayList<>();
        for (int i = 0, size = random.nextInt(6); i < size; i++) {
            boolean repeats = kind == 0 && i > 0 && random.nextInt(40) == 0;
            keyTwice |= repeats;
            String key = kind == 0 ? "\"k" + (repeats ? 0 : i) + "\"" + space() + ":" + space() : "";
            parts.add(space() + key + value(depth - 1) + space());
        }
        return (kind == 0 ? "{" : "[")
                + (parts.isEmpty() ? space() : String.join(",", parts))
                + (kind == 0 ? "}" : "]");
    }

    @Test
    void theNewTextHasTheValueThatJqYielded() throws Jq.Inapplicable {
        for (String change : CHANGES) {
            Transform transform = new Transform(".json |= (" + change + ")", BodyCodec.declared());
            Jq alone = Jq.compile(change);
            for (int round = 0; round < 500; round++) {
                keyTwice = false;
                String text = space() + value(4) + space();
                JsonNode expected =
                        alone.apply(JsonValues.read(text.getBytes(UTF_8))).get(0);
                try {
                    Message changed = transform
                            .apply(Delivery.of(Message.ofText("", "", text), 1))
                            .message();
                    assertThat(JsonValues.read(changed.body()))
                            .as(text)
                            .usingComparator(
                                    Comparator.<Object, JsonNode>comparing(JsonNode.class::cast, JsonValues::compare))
                            .isEqualTo(expected);
                } catch (Unrepairable e) {
                    assertThat(keyTwice).as("%s: %s", text, e.getMessage()).isTrue();
                    assertThat(e).hasMessageContaining("twice");
                }
            }
        }
    }
}
