package mqsh.cli.output;

import java.util.HexFormat;

/** Makes text from a broker harmless on a terminal, by escaping control characters and direction overrides. */
public final class Escapes {
    private Escapes() {}

    /** For a name or a table cell. */
    public static String line(String text) {
        return escape(text, false);
    }

    /** For a body: line feeds and tabs stay. */
    public static String block(String text) {
        return escape(text, true);
    }

    /** The escapes are JSON's, so JSON stays valid. */
    private static String escape(String text, boolean keepLayout) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!needsEscape(c) || (keepLayout && (c == '\n' || c == '\t'))) {
                safe.append(c);
            } else {
                safe.append(
                        switch (c) {
                            case '\n' -> "\\n";
                            case '\r' -> "\\r";
                            case '\t' -> "\\t";
                            default -> "\\u" + HexFormat.of().toHexDigits(c);
                        });
            }
        }
        return safe.toString();
    }

    private static boolean needsEscape(char c) {
        return Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }
}
