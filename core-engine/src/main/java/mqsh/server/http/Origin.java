package mqsh.server.http;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** Where a web page came from. Equal origins are those that a browser treats as one. */
public record Origin(String scheme, String host, int port) {
    private static final Pattern FORM =
            Pattern.compile("([a-z][a-z0-9+.-]*)://(\\[[0-9a-f:.]+]|[a-z0-9._-]+)(?::([0-9]{1,5}))?/?");

    public static Origin parse(String text) {
        Origin origin = parseOrNull(text);
        if (origin == null) {
            throw new InvalidValueException("'" + text
                    + "' is not an origin: give a scheme, a host and no path, such as http://localhost:3000");
        }
        return origin;
    }

    static @Nullable Origin parseOrNull(String text) {
        Matcher parts = FORM.matcher(text.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            return null;
        }
        int usualPort = parts.group(1).equals("https") ? 443 : 80;
        return new Origin(
                parts.group(1), parts.group(2), parts.group(3) == null ? usualPort : Integer.parseInt(parts.group(3)));
    }
}
