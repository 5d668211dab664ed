package mqsh.cli.incident;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.cli.format.MessageJson;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.jq.Jq;
import mqsh.cli.repair.Transform;
import mqsh.cli.repair.Unrepairable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A transform that changes only the body takes a short cut, which must give what the whole evaluation gives. */
class BodyOnlyTransformTest {
    private static final List<String> BODIES =
            List.of("{\"a\": 1.50, \"b\": {\"c\": \"x\"}}", "{}", "[1]", "null", "7", "text", "", "{\"a\":1,\"a\":2}");

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".json.a = \"x\"",
                ".json.a += 1",
                ".json.a |= 3",
                ".json.a //= 2",
                ".json.b.c = .json.a * 2",
                ".json.a = 1 | .json.d = .json.a + 1",
                ".json.a = 1.50"
            })
    void theShortCutChangesNothing(String expression) {
        assertThat(Jq.compile(expression).assignsOnlyInside("json")).isTrue();
        String whole = expression + " | .";
        assertThat(Jq.compile(whole).assignsOnlyInside("json")).isFalse();

        for (String body : BODIES) {
            for (String type : List.of("application/json", "application/x-protobuf", "application/cbor")) {
                assertThat(outcome(expression, body, type))
                        .as("%s as %s", body, type)
                        .isEqualTo(outcome(whole, body, type));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".json = 1",
                ".json.a = (.json.b = 1)",
                ".json.a = (.json.b |= 1)",
                ".json.a",
                ".headers.a = 1",
                ".json.a = .headers.n",
                ".json.a = .",
                ".json.a = keys",
                ".json.a = \"\\(.queue)\"",
                ".json.a = 1 | .headers.n = 2",
                ".json.a = 1, .json.a = 2",
                "(.json.a, .queue) = 1",
                ".json[.queue] = 1",
                ".json.a = .json.b + .routing_key",
                ".json.a = 1 | .json",
                ".json.a as $a | .json.b = $a"
            })
    void anyOtherExpressionSeesTheWholeMessage(String expression) {
        assertThat(Jq.compile(expression).assignsOnlyInside("json")).isFalse();
    }

    private static String outcome(String expression, String body, String type) {
        MessageProperties properties = MessageProperties.NONE
                .with(Property.CONTENT_TYPE, FieldValue.of(type))
                .withHeader("n", FieldValue.of(1));
        Delivery delivery = new Delivery("q", new Message("e", "k", properties, body.getBytes(UTF_8)), true, 1, 0);
        try {
            return new String(
                    MessageJson.write(new Transform(expression, BodyCodec.declared()).apply(delivery)), UTF_8);
        } catch (Unrepairable e) {
            return e.getMessage();
        }
    }
}
