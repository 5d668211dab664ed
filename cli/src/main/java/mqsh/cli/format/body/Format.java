package mqsh.cli.format.body;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** A way to write JSON's values as bytes. */
interface Format {
    /** A body's value, and the way back. */
    record Decoded(JsonNode json, Encoder encoder) {}

    interface Encoder {
        byte[] encode(JsonNode value) throws IOException;
    }

    /** As it is shown, such as {@code Protobuf shop.Order}. */
    String name();

    /** Its encoder keeps the types of what a changed value shares with this one. */
    Decoded decode(byte[] bytes) throws IOException;
}
