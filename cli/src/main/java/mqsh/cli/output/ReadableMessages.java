package mqsh.cli.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.StringJoiner;
import mqsh.cli.driver.Delivery;
import mqsh.cli.format.Bodies;
import mqsh.cli.support.Words;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.Property;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/** Messages for a person: where each came from, its properties, then its body indented, unpacked or in hex. */
final class ReadableMessages implements MessagePrinter {
    private static final int HEX_BYTES_PER_LINE = 16;

    private final Output out;
    private long count;

    ReadableMessages(Output out) {
        this.out = out;
    }

    @Override
    public void print(Delivery delivery) {
        Message message = delivery.message();
        byte[] unpacked = Bodies.gunzip(message.body());
        out.line(out.styled(Style.BOLD, "#" + ++count) + " " + out.styled(Style.CYAN, origin(delivery)) + "  "
                + out.styled(Style.DIM, remarks(delivery, unpacked)));
        message.properties()
                .without(Property.HEADERS)
                .without(Property.DELIVERY_MODE)
                .toTable()
                .entries()
                .forEach((name, value) -> field(Style.DIM, name, value));
        message.properties().headers().entries().forEach((name, value) -> field(Style.YELLOW, name, value));
        byte[] body = requireNonNullElse(unpacked, message.body());
        String text = Utf8.decodeOrNull(body);
        if (text == null || text.indexOf('\0') >= 0) {
            hex(body);
        } else if (!text.isEmpty()) {
            out.line(Escapes.block(Bodies.indented(text)));
        }
    }

    private static String origin(Delivery delivery) {
        Message message = delivery.message();
        String address = message.exchange().isEmpty()
                ? message.routingKey()
                : (message.exchange() + " " + message.routingKey()).strip();
        if (delivery.queue() == null
                || address.isEmpty()
                || (message.exchange().isEmpty() && address.equals(delivery.queue()))) {
            return requireNonNullElse(delivery.queue(), address);
        }
        return address + " -> " + delivery.queue();
    }

    private static String remarks(Delivery delivery, byte @Nullable [] unpacked) {
        StringJoiner remarks =
                new StringJoiner(", ").add(Words.count(delivery.message().body().length, "byte"));
        if (unpacked != null) {
            remarks.add("gzip of " + unpacked.length);
        }
        if (!delivery.message().properties().persistent()) {
            remarks.add("transient");
        }
        if (delivery.redelivered()) {
            remarks.add("redelivered");
        }
        if (delivery.receivedMillis() != 0) {
            remarks.add(LocalTime.ofInstant(Instant.ofEpochMilli(delivery.receivedMillis()), ZoneId.systemDefault())
                    .toString());
        }
        return remarks.toString();
    }

    private void field(Style style, String name, FieldValue value) {
        boolean isTime = value instanceof FieldValue.Timestamp time && time.epochSeconds() >>> 33 == 0;
        String shown = isTime
                ? Instant.ofEpochSecond(((FieldValue.Timestamp) value).epochSeconds())
                        .toString()
                : value.toString();
        out.line("  " + out.styled(style, name + ":") + " " + Escapes.line(shown));
    }

    private void hex(byte[] body) {
        HexFormat spaced = HexFormat.ofDelimiter(" ");
        for (int offset = 0; offset < body.length; offset += HEX_BYTES_PER_LINE) {
            int end = Math.min(body.length, offset + HEX_BYTES_PER_LINE);
            String letters = new String(body, offset, end - offset, ISO_8859_1).replaceAll("[^ -~]", ".");
            out.line(out.styled(Style.DIM, spaced.toHexDigits(offset))
                    + String.format("  %-47s  %s", spaced.formatHex(body, offset, end), letters));
        }
    }
}
