package mqsh.cli.format.body;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** A binary format whose values can be shown as JSON. */
interface Format {
    /** A body's value, and the encoder that writes a changed value back. */
    record Decoded(JsonNode json, Encoder encoder) {}

    interface Encoder {
        byte[] encode(JsonNode value) throws IOException;
    }

    /** The name that the user sees, such as {@code Protobuf shop.Order}. */
    String name();

    /** Decodes a body. The result's encoder keeps the original types of the parts that a change does not touch. */
    Decoded decode(byte[] bytes) throws IOException;
}
