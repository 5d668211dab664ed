package mqsh.cli.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.Failure;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageJsonTest {
    private static Delivery delivery(MessageProperties properties, byte[] body) {
        return new Delivery("q", new Message("e", "k", properties, body), false, 1, 1_234);
    }

    @net.jqwik.api.Property(tries = 300, seed = "1")
    void anyHeadersAndBodySurviveWithoutTheRawBytes(
            @ForAll("values") FieldValue header, @ForAll byte[] body, @ForAll String text) {
        for (byte[] bytes : List.of(body, text.getBytes(UTF_8))) {
            Delivery original =
                    delivery(MessageProperties.NONE.withPersistent(true).withHeader("h", header), bytes);

            byte[] line = MessageJson.write(original);

            assertThat(new String(line, UTF_8)).doesNotContain("\n", "properties_base64");
            assertThat(MessageJson.read(line, 1)).isEqualTo(original);
            ObjectNode envelope = ((ObjectNode) JsonValues.read(line)).remove(List.of("body", "body_base64"));
            assertThat(JsonValues.write(Json.object().setAll(EnvelopeTree.of(original))))
                    .isEqualTo(JsonValues.write(envelope));
        }
    }

    @Provide
    Arbitrary<FieldValue> values() {
        Arbitrary<byte[]> bytes = Arbitraries.bytes().array(byte[].class).ofMaxSize(8);
        Arbitrary<FieldValue> scalars = Arbitraries.oneOf(
                Arbitraries.of(
                        FieldValue.None.VOID,
                        FieldValue.of(true),
                        new FieldValue.Floating(FieldType.DOUBLE, Double.NaN),
                        new FieldValue.Floating(FieldType.DOUBLE, -0.0),
                        new FieldValue.Floating(FieldType.FLOAT, Float.NEGATIVE_INFINITY)),
                Arbitraries.longs().map(FieldValue::of),
                Arbitraries.longs().map(FieldValue.Timestamp::new),
                Arbitraries.of(
                                FieldType.BYTE,
                                FieldType.UBYTE,
                                FieldType.SHORT,
                                FieldType.USHORT,
                                FieldType.INT,
                                FieldType.UINT)
                        .map(type -> new FieldValue.Integral(type, 7)),
                Combinators.combine(Arbitraries.of(FieldType.FLOAT, FieldType.DOUBLE), Arbitraries.doubles())
                        .as(FieldValue.Floating::new),
                Combinators.combine(
                                Arbitraries.integers(), Arbitraries.integers().between(0, 255))
                        .as((digits, scale) -> new FieldValue.Decimal(BigDecimal.valueOf(digits, scale))),
                bytes.map(FieldValue::ofString),
                bytes.map(content -> new FieldValue.Binary(FieldType.BYTES, content)));
        return Arbitraries.recursive(
                () -> scalars,
                inner -> Arbitraries.oneOf(
                        inner,
                        inner.list().ofMaxSize(3).map(FieldValue.Array::new),
                        Arbitraries.maps(Arbitraries.strings().ascii().ofMaxLength(4), inner)
                                .ofMaxSize(3)
                                .map(FieldTable::new)),
                3);
    }

    @Test
    void whatJsonCannotSayTravelsAsBytes() {
        for (MessageProperties odd : List.of(
                MessageProperties.NONE.with(Property.CORRELATION_ID, FieldValue.ofString(new byte[] {(byte) 0xFF})),
                MessageProperties.NONE.with(Property.HEADERS, FieldTable.EMPTY),
                MessageProperties.decode(HexFormat.of().parseHex("2000" + "00000003" + "01ff56")),
                MessageProperties.decode(HexFormat.of().parseHex("2000" + "00000006" + "016156" + "016156")))) {
            assertThat(MessageJson.read(MessageJson.write(delivery(odd, new byte[0])), 1)
                            .message()
                            .properties())
                    .isEqualTo(odd);
        }
    }

    @Test
    void aProtocolsOwnFieldsComeBackWithTheirTypes() {
        MessageProperties properties = MessageProperties.NONE
                .withHeader("s", FieldValue.of("x"))
                .withProtocolFields("mqtt", TypedText.table("-H", List.of("retain:bool=true", "n:int=5")));
        byte[] line = MessageJson.write(delivery(properties, new byte[0]));

        assertThat(new String(line, UTF_8))
                .contains("\"protocol_fields\":{\"mqtt\":{\"retain\":true,\"n\":5}}")
                .doesNotContain("properties_base64");
        assertThat(MessageJson.read(line, 1).message().properties()).isEqualTo(properties);
    }

    @Test
    void theFormIsTheDocumentedOne() {
        MessageProperties properties = MessageProperties.NONE
                .withPersistent(true)
                .with(Property.HEADERS, TypedText.table("-H", List.of("n:int=5", "price:double=1.5", "s=x")));

        assertThat(new String(MessageJson.write(delivery(properties, new byte[] {0, -1, 10})), UTF_8))
                .isEqualTo("""
                {"queue":"q","exchange":"e","routing_key":"k","redelivered":false,"received_at":"1970-01-01T00:00:01.234Z",\
                "properties":{"delivery_mode":2},"headers":{"n":5,"price":1.5,"s":"x"},"header_types":{"n":"int"},"body_base64":"AP8K"}""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [1]                                                      | one JSON object a line
            {"id": 1}                                                | send --lines
            {"body": {"id": 1}}                                      | must be a string
            {"body": "a", "body_base64": "YQ=="}                     | two bodies
            {"body_base64": "!"}                                     | base64
            {"body": "a"} {"body": "b"}                              | more follows
            {"body": "a", "properties": {"priority": "high"}}        | priority
            {"body": "a", "headers": {"n": "x"}, "header_types": {"n": "int"}} | does not fit
            {"body": "trunc                                          | end-of-input
            """)
    void aLineThatIsNoMessageIsExplained(String line, String cause) {
        assertThatThrownBy(() -> MessageJson.read(line.getBytes(UTF_8), 1))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(cause);
    }
}
