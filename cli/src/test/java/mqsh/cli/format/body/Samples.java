package mqsh.cli.format.body;

import java.util.HexFormat;
import mqsh.cli.driver.Delivery;
import mqsh.cli.format.JqInput;
import mqsh.cli.format.jq.Jq;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** Messages for these tests, and jq over them. */
final class Samples {
    private Samples() {}

    static Message message(byte[] body, String... declared) {
        MessageProperties properties = MessageProperties.NONE;
        for (String pair : declared) {
            String name = pair.substring(0, pair.indexOf('='));
            FieldValue value = FieldValue.of(pair.substring(name.length() + 1));
            properties = switch (name) {
                case "type" -> properties.with(Property.CONTENT_TYPE, value);
                case "encoding" -> properties.with(Property.CONTENT_ENCODING, value);
                default -> properties.withHeader(name, value);
            };
        }
        return new Message("", "q", properties, body);
    }

    static Message ofHex(String hex, String... declared) {
        return message(HexFormat.of().parseHex(hex.replace(" ", "")), declared);
    }

    static String read(BodyCodec codec, Message message, String expression) throws Jq.Inapplicable {
        return Jq.compile(expression).text(JqInput.of(Delivery.of(message, 1), codec));
    }

    static byte[] changed(BodyCodec codec, Message message, String expression) throws Jq.Inapplicable {
        JqInput input = JqInput.toChange(Delivery.of(message, 1), codec);
        return input.bodyOf(Jq.compile(expression).apply(input.node()).get(0));
    }

    static String changedHex(BodyCodec codec, Message message, String expression) throws Jq.Inapplicable {
        return HexFormat.of().formatHex(changed(codec, message, expression));
    }
}
