package mqsh.cli.command.top;

import java.util.ArrayList;
import java.util.List;

/**
 * One press of a key.
 *
 * @param text what it types, if it is {@link Kind#TEXT}
 */
record KeyPress(Kind kind, String text) {
    enum Kind {
        TEXT,
        ENTER,
        ESCAPE,
        BACKSPACE,
        UP,
        DOWN,
        LEFT,
        RIGHT,
        PAGE_UP,
        PAGE_DOWN,
        HOME,
        END,
        OTHER
    }

    /** A terminal writes a key's escape sequence all at once, so an escape character on its own is the Escape key. */
    static List<KeyPress> parse(String typed) {
        List<KeyPress> keys = new ArrayList<>();
        for (int i = 0; i < typed.length(); ) {
            int end = i + Character.charCount(typed.codePointAt(i));
            if (typed.startsWith("\033[", i) || typed.startsWith("\033O", i)) {
                end = i + 2;
                while (end < typed.length() && typed.charAt(end++) < '@') {
                    // Parameters come before the letter that ends it.
                }
            }
            String text = typed.substring(i, end);
            keys.add(new KeyPress(kindOf(text), text));
            i = end;
        }
        return keys;
    }

    private static Kind kindOf(String text) {
        return switch (text.replace("\033O", "\033[")) {
            case "\r", "\n" -> Kind.ENTER;
            case "\033" -> Kind.ESCAPE;
            case "\177", "\b" -> Kind.BACKSPACE;
            case "\033[A" -> Kind.UP;
            case "\033[B" -> Kind.DOWN;
            case "\033[C" -> Kind.RIGHT;
            case "\033[D" -> Kind.LEFT;
            case "\033[5~" -> Kind.PAGE_UP;
            case "\033[6~" -> Kind.PAGE_DOWN;
            case "\033[H", "\033[1~" -> Kind.HOME;
            case "\033[F", "\033[4~" -> Kind.END;
            default -> Character.isISOControl(text.charAt(0)) ? Kind.OTHER : Kind.TEXT;
        };
    }

    boolean is(String letter) {
        return text.equals(letter);
    }

    /** How many lines this key scrolls, given the lines on a page. It is 0 for a key that does not scroll. */
    int movement(int page) {
        if (kind == Kind.UP || kind == Kind.DOWN || is("k") || is("j")) {
            return kind == Kind.UP || is("k") ? -1 : 1;
        }
        if (kind == Kind.PAGE_UP || kind == Kind.PAGE_DOWN || is("b") || is(" ")) {
            return kind == Kind.PAGE_UP || is("b") ? -page : page;
        }
        if (kind == Kind.HOME || kind == Kind.END || is("g") || is("G")) {
            return (kind == Kind.HOME || is("g") ? Integer.MIN_VALUE : Integer.MAX_VALUE) / 2;
        }
        return 0;
    }
}
