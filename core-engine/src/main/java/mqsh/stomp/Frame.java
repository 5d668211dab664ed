package mqsh.stomp;

import java.util.LinkedHashMap;
import java.util.Map;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** A frame, with its headers unescaped. Of a repeated header it holds the first, which is the one that counts. */
@SuppressWarnings("ArrayRecordComponent") // Bodies are shared, not copied, and frames are never compared.
public record Frame(Command command, Map<String, String> headers, byte[] body) {
    public static final String CONTENT_LENGTH = "content-length";
    public static final String DESTINATION = "destination";
    public static final String RECEIPT = "receipt";
    public static final String RECEIPT_ID = "receipt-id";

    public static final byte[] NO_BODY = {};

    /** A frame without a body. More headers may be added to it. */
    public static Frame of(Command command, String... namesAndValues) {
        Map<String, String> headers = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            headers.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return new Frame(command, headers, NO_BODY);
    }

    public @Nullable String header(String name) {
        return headers.get(name);
    }

    public String header(String name, String absent) {
        return headers.getOrDefault(name, absent);
    }

    public String required(String name) {
        String value = headers.get(name);
        if (value == null) {
            throw new InvalidValueException(command + " needs the header '" + name + "'");
        }
        return value;
    }

    public boolean flag(String name, boolean absent) {
        String value = headers.get(name);
        return value == null ? absent : flag(name, value);
    }

    static boolean flag(String name, String value) {
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new InvalidValueException("the header '" + name + "' must be true or false, not '" + value + "'");
        }
        return value.equalsIgnoreCase("true");
    }

    public long number(String name, long absent) {
        String value = headers.get(name);
        return value == null ? absent : number(name, value);
    }

    public static long number(String name, String value) {
        try {
            return Long.parseLong(value.strip());
        } catch (NumberFormatException e) {
            throw new InvalidValueException("the header '" + name + "' must be a whole number, not '" + value + "'");
        }
    }
}
