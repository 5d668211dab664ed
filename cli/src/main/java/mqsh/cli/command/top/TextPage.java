package mqsh.cli.command.top;

import java.util.List;
import java.util.function.Supplier;

/** A page of text that may change, wrapped to the screen and scrolled by the keys. */
final class TextPage implements TopView {
    private final Supplier<List<String>> text;
    private final String keys;
    private int first;
    private int page = 1;
    private String range = "";

    /** @param text its lines, escaped */
    TextPage(Supplier<List<String>> text, String keys) {
        this.text = text;
        this.keys = keys;
    }

    void press(KeyPress key) {
        first = Math.max(0, Math.min(Integer.MAX_VALUE / 2, first + key.movement(page)));
    }

    @Override
    public List<String> lines(int rows, int columns) {
        List<String> lines = text.get().stream()
                .flatMap(line -> TerminalText.wrap(line, columns).stream())
                .toList();
        page = Math.max(1, rows);
        first = Math.max(0, Math.min(first, lines.size() - page));
        int end = Math.min(lines.size(), first + page);
        range = lines.size() > page ? "  ↑↓ " + (first + 1) + "-" + end + " of " + lines.size() : "";
        return lines.subList(first, end);
    }

    @Override
    public String help() {
        return keys + range;
    }
}
