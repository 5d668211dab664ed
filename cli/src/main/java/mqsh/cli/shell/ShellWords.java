package mqsh.cli.shell;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.support.Failure;

/** Splits a line into words as a POSIX shell does, with quotes, backslashes and comments. */
final class ShellWords {
    private ShellWords() {}

    static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        StringBuilder word = null;
        char quote = 0;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (quote == 0 && Character.isWhitespace(c)) {
                if (word != null) {
                    words.add(word.toString());
                }
                word = null;
                continue;
            }
            if (word == null && c == '#') {
                break;
            }
            word = word == null ? new StringBuilder() : word;
            if (c == '\\'
                    && i + 1 < line.length()
                    && (quote == 0 || (quote == '"' && "\"\\$`".indexOf(line.charAt(i + 1)) >= 0))) {
                word.append(line.charAt(++i));
            } else if (quote == 0 ? c == '\'' || c == '"' : c == quote) {
                quote = quote == 0 ? c : 0;
            } else {
                word.append(c);
            }
        }
        if (quote != 0) {
            throw Failure.usage("a " + quote + " is never closed");
        }
        if (word != null) {
            words.add(word.toString());
        }
        return !words.isEmpty() && words.get(0).equals("mqsh") ? words.subList(1, words.size()) : words;
    }
}
