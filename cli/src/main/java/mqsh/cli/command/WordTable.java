package mqsh.cli.command;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A table of other tools' words. Each row is what mqsh says instead, a colon, and the words with commas between them. */
final class WordTable {
    private final Map<String, List<String>> meanings = new HashMap<>();

    WordTable(String rows) {
        rows.lines().forEach(row -> {
            int colon = row.lastIndexOf(": ");
            for (String word : row.substring(colon + 2).split(", ", -1)) {
                meanings.computeIfAbsent(word, unused -> new ArrayList<>()).add(row.substring(0, colon));
            }
        });
    }

    /** In the order of the rows. */
    List<String> meanings(String word) {
        return meanings.getOrDefault(word, List.of());
    }
}
