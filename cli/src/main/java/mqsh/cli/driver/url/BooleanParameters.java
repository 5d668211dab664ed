package mqsh.cli.driver.url;

import java.util.Locale;
import mqsh.cli.error.UsageException;

/** A parameter that is on or off. Any other value is refused, since a mistyped one may have asked for TLS. */
public final class BooleanParameters {
    private BooleanParameters() {}

    public static boolean isOn(String name, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "1", "yes", "on" -> true;
            case "false", "0", "no", "off" -> false;
            default -> throw new UsageException("the URL's " + name + " must be true or false");
        };
    }
}
