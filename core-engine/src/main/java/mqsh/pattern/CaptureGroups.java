package mqsh.pattern;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/** A pattern's capturing groups, and the references to them, which may come before the group. */
final class CaptureGroups {
    private final Map<Integer, PatternNode> bodies = new HashMap<>();
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<IntSupplier> references = new ArrayList<>();
    private int highest;

    /** The number of the group that opened last. */
    int last;

    int open() {
        highest = Math.max(highest, ++last);
        return last;
    }

    int open(String name) {
        if (!name.matches("[A-Za-z_]\\w*")) {
            throw PatternException.invalid("'" + name + "' cannot be the name of a group");
        }
        int number = open();
        if (numbers.computeIfAbsent(name, unused -> number) != number) {
            throw PatternException.invalid("two groups are named '" + name + "'");
        }
        return number;
    }

    void close(int number, PatternNode body) {
        bodies.putIfAbsent(number, body);
    }

    boolean isOpen(int number) {
        return number > 0 && number <= last && !bodies.containsKey(number);
    }

    PatternNode body(int number) {
        return requireNonNull(bodies.get(number));
    }

    /** @param target a name, a number, or a signed distance from here */
    IntSupplier refer(String target) {
        IntSupplier reference;
        if (target.matches("[+-]?\\d{1,5}")) {
            int written = Integer.parseInt(target);
            boolean relative = !ByteSets.isDigit(target.charAt(0));
            int number = relative ? last + written + (written < 0 ? 1 : 0) : written;
            reference = () -> relative && (number == 0 || written == 0) ? -1 : number;
        } else {
            reference = () -> numbers.getOrDefault(target, -1);
        }
        references.add(reference);
        return reference;
    }

    /** Checks the references, and returns how many groups there are. */
    int finish() {
        for (IntSupplier reference : references) {
            if (!bodies.containsKey(reference.getAsInt())) {
                throw PatternException.invalid("it refers to a group that it does not have");
            }
        }
        return highest;
    }
}
