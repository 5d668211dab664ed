package mqsh.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class MessagePropertiesTest {
    private static final FieldValue NOT_UTF8 = new FieldValue.Binary(FieldType.STRING, new byte[] {0, -1, 10});
    private static final FieldTable EVERY_TYPE = FieldTable.builder()
            .put("bool", true)
            .put("byte", new FieldValue.Integral(FieldType.BYTE, -5))
            .put("ubyte", new FieldValue.Integral(FieldType.UBYTE, 200))
            .put("short", new FieldValue.Integral(FieldType.SHORT, -300))
            .put("ushort", new FieldValue.Integral(FieldType.USHORT, 60_000))
            .put("int", new FieldValue.Integral(FieldType.INT, -70_000))
            .put("uint", new FieldValue.Integral(FieldType.UINT, 4_000_000_000L))
            .put("long", Long.MIN_VALUE)
            .put("float", new FieldValue.Floating(FieldType.FLOAT, 0.1))
            .put("double", new FieldValue.Floating(FieldType.DOUBLE, 0.1))
            .put("decimal", new FieldValue.Decimal(new BigDecimal("-19.99")))
            .put("time", new FieldValue.Timestamp(1_600_000_000))
            .put("text", "€ \uFFFD")
            .put("binary text", NOT_UTF8)
            .put("bytes", new FieldValue.Binary(FieldType.BYTES, new byte[] {65}))
            .put("void", FieldValue.None.VOID)
            .put("array", new FieldValue.Array(List.of(FieldTable.EMPTY.with("n", FieldValue.of(1)))))
            .build();

    private final MessageProperties properties = MessageProperties.NONE
            .with(Property.APP_ID, FieldValue.of("app"))
            .with(Property.HEADERS, EVERY_TYPE)
            .with(Property.CORRELATION_ID, NOT_UTF8)
            .withPersistent(true);

    @Test
    void everyTypeSurvivesEncoding() {
        MessageProperties decoded =
                MessageProperties.decode(properties.encoded().clone());

        assertThat(decoded.headers()).isEqualTo(EVERY_TYPE);
        assertThat(decoded.get(Property.CORRELATION_ID)).isEqualTo(NOT_UTF8);
        assertThat(decoded.persistent()).isTrue();
        assertThat(MessageProperties.fromTable(decoded.toTable())).isEqualTo(properties);
        EVERY_TYPE
                .entries()
                .forEach((name, value) -> assertThat(decoded.header(name)).isEqualTo(value));
    }

    @Test
    void settingAndRemovingAPropertyLeavesTheOtherBytesAlone() {
        MessageProperties changed = properties.with(Property.EXPIRATION, FieldValue.of("5"));

        assertThat(changed.text(Property.EXPIRATION)).isEqualTo("5");
        assertThat(changed.without(Property.EXPIRATION).encoded()).isEqualTo(properties.encoded());
    }

    @Test
    void everyTruncationIsRefused() {
        for (int length = 0; length < properties.encoded().length; length++) {
            byte[] cut = Arrays.copyOf(properties.encoded(), length);
            assertThatThrownBy(() -> MessageProperties.decode(cut)).isInstanceOf(InvalidValueException.class);
        }
    }

    @Test
    void aProtocolsOwnFieldsAreStoredAndKeptButNotOnTheWire() {
        FieldTable fields = FieldTable.builder().put("retain", true).build();
        MessageProperties with = properties.withProtocolFields("mqtt", fields);
        MessageProperties changed = with.withHeader("n", FieldValue.of(1)).withPersistent(true);

        assertThat(with.encoded()).isEqualTo(properties.encoded());
        assertThat(changed.protocolFields("mqtt")).isEqualTo(fields);
        assertThat(MessageProperties.decodeStored(changed.stored())).isEqualTo(changed);
        assertThat(with.withProtocolFields("mqtt", FieldTable.EMPTY).stored()).isEqualTo(properties.encoded());
        assertThatThrownBy(() -> MessageProperties.decode(with.stored())).hasMessageContaining("bytes follow");
    }

    @Test
    void nestingPastTheLimitIsRefused() {
        FieldTable nested = FieldTable.EMPTY;
        for (int depth = 1; depth < FieldReader.MAX_NESTING; depth++) {
            nested = FieldTable.EMPTY.with("n", nested);
        }
        FieldTable deepest = nested;

        assertThat(properties.with(Property.HEADERS, deepest).headers()).isEqualTo(deepest);
        assertThatThrownBy(() -> properties.withHeader("n", deepest)).hasMessageContaining("nest deeper than 100");
    }
}
