package mqsh.pattern;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Turns a pattern into {@link PatternNode}s, by recursive descent. An instance parses one pattern. */
final class PatternParser {
    /** PCRE's own limits. */
    private static final int MAX_DEPTH = 250;

    private static final int MAX_BYTES = 65_535;
    private static final int MAX_REPEATS = 65_535;
    private static final String UNCLOSED = "a ')' is missing";

    /** @param required bytes that every match contains */
    record Program(PatternNode root, int groups, String required) {}

    private record Bounds(int min, int max) {}

    private final PatternCursor in;
    private final ByteSets sets;
    private final SetReader setReader;
    private final CaptureGroups groups = new CaptureGroups();
    private final boolean pcre2;

    /** The letters of the options in force, such as {@code i}. */
    private String options = "";

    private int depth;
    private int lookDepth;
    private boolean lookingBehind;

    PatternParser(String bytes, PcreDialect dialect) {
        if (bytes.length() > MAX_BYTES) {
            throw PatternException.invalid("it is longer than " + MAX_BYTES + " bytes");
        }
        this.in = new PatternCursor(bytes);
        this.sets = new ByteSets(dialect);
        this.setReader = new SetReader(in, sets);
        this.pcre2 = dialect == PcreDialect.PCRE2;
    }

    Program parse() {
        List<PatternNode> branches = branches(false);
        if (in.peek() != PatternCursor.END) {
            throw PatternException.invalid("a ')' has no '('");
        }
        PatternNode root = new PatternNode.Choice(branches);
        groups.close(0, root);
        return new Program(root, groups.finish(), branches.size() == 1 ? longestLiteral(branches.get(0)) : "");
    }

    private static String longestLiteral(PatternNode branch) {
        String longest = "";
        StringBuilder run = new StringBuilder();
        for (PatternNode part : ((PatternNode.Sequence) branch).parts()) {
            if (part instanceof PatternNode.OneOf single && single.bytes().cardinality() == 1) {
                run.append((char) single.bytes().nextSetBit(0));
            } else {
                longest = run.length() > longest.length() ? run.toString() : longest;
                run.setLength(0);
            }
        }
        return run.length() > longest.length() ? run.toString() : longest;
    }

    /** @param sharingNumbers as in {@code (?|...)}, where each branch numbers its groups from the same start */
    private List<PatternNode> branches(boolean sharingNumbers) {
        List<PatternNode> branches = new ArrayList<>();
        int first = groups.last;
        int highest = first;
        do {
            groups.last = sharingNumbers ? first : groups.last;
            branches.add(sequence());
            highest = Math.max(highest, groups.last);
        } while (in.take("|"));
        groups.last = highest;
        return branches;
    }

    private PatternNode sequence() {
        List<PatternNode> parts = new ArrayList<>();
        for (passBlanks();
                in.peek() != PatternCursor.END && (in.quoting || (in.peek() != '|' && in.peek() != ')'));
                passBlanks()) {
            PatternNode atom = atom();
            passBlanks();
            Bounds bounds = in.quoting || atom instanceof PatternNode.Anchor ? null : bounds();
            parts.add(bounds == null ? atom : repeat(atom, bounds));
        }
        return new PatternNode.Sequence(parts);
    }

    /** Skips what matches nothing: comments, {@code \Q} and {@code \E} and, with the option x, white space. */
    private void passBlanks() {
        for (int before = -1; before != in.position; ) {
            before = in.position;
            in.passQuoteMarks();
            if (!in.quoting && in.take("(?#")) {
                in.takeUntil(')');
            } else if (!in.quoting && has('x')) {
                in.takeWhile(in.peek() == '#' ? value -> value != '\n' : ByteSets::isSpace);
            }
        }
    }

    private PatternNode repeat(PatternNode atom, Bounds bounds) {
        if (lookingBehind && bounds.max() == PatternNode.UNBOUNDED && !(atom instanceof PatternNode.Look)) {
            throw PatternException.invalid("a look behind must have a limited length");
        }
        if (pcre2 || in.peek() != '\\') {
            passBlanks();
        }
        if (!in.quoting && in.take("+")) {
            return new PatternNode.Atomic(new PatternNode.Repeat(atom, bounds.min(), bounds.max(), true));
        }
        boolean lazy = !in.quoting && in.take("?");
        return new PatternNode.Repeat(atom, bounds.min(), bounds.max(), lazy == has('U'));
    }

    /** Null, with nothing read, if no quantifier is here. A brace that begins none stands for itself. */
    private @Nullable Bounds bounds() {
        if (in.take("*")) {
            return new Bounds(0, PatternNode.UNBOUNDED);
        }
        if (in.take("+")) {
            return new Bounds(1, PatternNode.UNBOUNDED);
        }
        if (in.take("?")) {
            return new Bounds(0, 1);
        }
        int start = in.position;
        if (in.take("{")) {
            String min = count();
            String max = in.take(",") ? count() : min;
            if (in.take("}") && (!min.isEmpty() || (pcre2 && !max.isEmpty()))) {
                Bounds bounds = new Bounds(repeats(min, 0), repeats(max, PatternNode.UNBOUNDED));
                if (bounds.min() > bounds.max()) {
                    throw PatternException.invalid("the numbers in braces are out of order");
                }
                return bounds;
            }
        }
        in.position = start;
        return null;
    }

    private String count() {
        in.takeWhile(value -> pcre2 && (value == ' ' || value == '\t'));
        String digits = in.takeWhile(ByteSets::isDigit);
        in.takeWhile(value -> pcre2 && (value == ' ' || value == '\t'));
        return digits;
    }

    private static int repeats(String digits, int absent) {
        if (digits.length() > 9 || (!digits.isEmpty() && Integer.parseInt(digits) > MAX_REPEATS)) {
            throw PatternException.invalid("a number in braces is above " + MAX_REPEATS);
        }
        return digits.isEmpty() ? absent : Integer.parseInt(digits);
    }

    private PatternNode atom() {
        if (!in.quoting && bounds() != null) {
            throw PatternException.invalid("a quantifier has nothing to repeat");
        }
        int value = in.next("");
        if (in.quoting) {
            return literal(value);
        }
        return switch (value) {
            case '.' -> has('s') ? anyByte() : anyButNewline();
            case '^' -> has('m') ? Anchors.LINE_START : Anchors.START;
            case '$' -> has('m') ? Anchors.LINE_END : Anchors.END_OF_LAST_LINE;
            case '[' -> bracket();
            case '(' -> group();
            case '\\' -> escape();
            default -> literal(value);
        };
    }

    private PatternNode bracket() {
        if (in.take("[:<:]]") || in.take("[:>:]]")) {
            throw PatternException.unsupported("[[:<:]] or [[:>:]]");
        }
        return new PatternNode.OneOf(setReader.bracketed(has('i')));
    }

    private PatternNode literal(int value) {
        return new PatternNode.OneOf(has('i') ? sets.folded(ByteSets.of(value)) : ByteSets.of(value));
    }

    private static PatternNode anyByte() {
        return new PatternNode.OneOf(ByteSets.not(new BitSet()));
    }

    private static PatternNode anyButNewline() {
        return new PatternNode.OneOf(ByteSets.not(ByteSets.of('\n')));
    }

    private PatternNode escape() {
        BitSet set = setReader.escapedSet(has('i'));
        if (set != null) {
            return new PatternNode.OneOf(set);
        }
        int start = in.position;
        int letter = in.next("it ends with a backslash");
        PatternNode special = switch (letter) {
            case 'A', 'G' -> Anchors.START;
            case 'Z' -> Anchors.END_OF_LAST_LINE;
            case 'z' -> Anchors.END;
            case 'K' -> matchStart();
            case 'b', 'B' -> Anchors.wordBoundary(sets, letter == 'b');
            case 'C' -> anyByte();
            case 'N' -> escapedDot();
            case 'R', 'X' -> throw PatternException.unsupported("\\" + (char) letter);
            case 'g', 'k' -> namedReference(letter == 'g');
            default -> null;
        };
        if (special != null) {
            return special;
        }
        in.position = start;
        String digits = letter == '0' ? "" : in.takeWhile(ByteSets::isDigit, 5);
        // A number of two or more digits is an octal escape, unless that many groups have been opened.
        if (!digits.isEmpty() && (Integer.parseInt(digits) <= Math.max(groups.last, 7) || (pcre2 && letter >= '8'))) {
            return backReference(digits);
        }
        in.position = start;
        return literal(setReader.escapedByte());
    }

    /** {@code \K} only moves the reported start of a match, so it does not affect whether there is one. */
    private PatternNode matchStart() {
        if (pcre2 && lookDepth > 0) {
            throw PatternException.invalid("\\K cannot be in an assertion");
        }
        return Anchors.ANYWHERE;
    }

    private PatternNode escapedDot() {
        int start = in.position;
        if (in.peek() == '{' && bounds() == null) {
            throw PatternException.invalid("\\N{name} is not supported");
        }
        in.position = start;
        return anyButNewline();
    }

    private PatternNode namedReference(boolean afterG) {
        int bracket = "{<'".indexOf(in.peek());
        if (bracket < 0) {
            return backReference(afterG ? (in.take("-") ? "-" : "") + in.takeWhile(ByteSets::isDigit) : "");
        }
        in.position++;
        String target = in.takeUntil("}>'".charAt(bracket));
        return afterG && bracket > 0 ? call(target) : backReference(target.strip());
    }

    private PatternNode backReference(String target) {
        IntSupplier group = groups.refer(target.matches("0+") ? "" : target);
        if (lookingBehind || groups.isOpen(group.getAsInt())) {
            throw PatternException.unsupported("a reference to a group from inside it, or from a look behind");
        }
        return new PatternNode.BackReference(group, has('i') ? value -> sets.folded(ByteSets.of(value)) : ByteSets::of);
    }

    private PatternNode call(String target) {
        IntSupplier group = groups.refer(target);
        PatternNode call = new PatternNode.Call(() -> groups.body(group.getAsInt()));
        return pcre2 ? call : new PatternNode.Atomic(call);
    }

    /** After the opening parenthesis. */
    private PatternNode group() {
        if (in.peek() == '*' && (in.peek(1) == ':' || Character.isLetter(in.peek(1)))) {
            throw PatternException.unsupported("(*" + in.takeUntil(')').substring(1) + ")");
        }
        if (!in.take("?")) {
            return has('n') ? body(false) : capture(groups.open());
        }
        PatternNode look = look();
        if (look != null) {
            return look;
        }
        if (in.take(">")) {
            return new PatternNode.Atomic(body(false));
        }
        if (in.take("|")) {
            return body(true);
        }
        if (in.peek() == '*' || in.peek() == 'C' || in.peek() == '[' || in.take("<*")) {
            throw PatternException.unsupported("a callout, an extended class or a non-atomic assertion");
        }
        if (in.take("P<") || in.take("<")) {
            return capture(groups.open(in.takeUntil('>')));
        }
        if (in.take("'")) {
            return capture(groups.open(in.takeUntil('\'')));
        }
        if (in.take("P=")) {
            return backReference(in.takeUntil(')'));
        }
        if (in.take("R)")) {
            return call("0");
        }
        int sign = in.peek() == '+' || in.peek() == '-' ? 1 : 0;
        if (in.take("P>") || in.take("&") || ByteSets.isDigit(in.peek(sign))) {
            return call(in.takeUntil(')'));
        }
        return in.take("(") ? conditional() : withOptions();
    }

    private @Nullable PatternNode look() {
        boolean behind = in.peek() == '<';
        int kind = in.peek(behind ? 1 : 0);
        if (kind != '=' && kind != '!') {
            return null;
        }
        in.position += behind ? 2 : 1;
        boolean outer = lookingBehind;
        lookingBehind = behind;
        lookDepth++;
        PatternNode body = body(false);
        lookDepth--;
        lookingBehind = outer;
        return new PatternNode.Look(body, behind, kind == '!');
    }

    private PatternNode capture(int number) {
        PatternNode body = body(false);
        groups.close(number, body);
        return new PatternNode.Capture(number, body);
    }

    private PatternNode conditional() {
        PatternNode condition = in.take("?") ? look() : captured(in.takeUntil(')'));
        List<PatternNode> branches = body(false).branches();
        if (condition == null || branches.size() > 2) {
            throw PatternException.invalid("a conditional group is malformed");
        }
        return new PatternNode.Conditional(
                condition, branches.get(0), branches.size() == 2 ? branches.get(1) : PatternNode.EMPTY);
    }

    private PatternNode.Anchor captured(String target) {
        if (target.matches("R(\\d*|&.*)|VERSION.*")) {
            throw PatternException.unsupported("(?(" + target + ")");
        }
        if (target.equals("DEFINE")) {
            return (attempt, at) -> false;
        }
        IntSupplier group = groups.refer(target.replaceAll("^[<']|[>']$|^0+$", ""));
        return (attempt, at) -> attempt.captures[2 * group.getAsInt()] >= 0;
    }

    /** {@code (?i)} holds to the end of the enclosing group, and {@code (?i:...)} inside its own. */
    private PatternNode withOptions() {
        String outer = options;
        options = pcre2 && in.take("^") ? options.replaceAll("[imnsx]", "") : options;
        String on = in.takeWhile(Character::isLetter);
        String off = in.take("-") ? in.takeWhile(Character::isLetter) : "";
        int end = in.next(UNCLOSED);
        if (!(on + off).matches(pcre2 ? "[imsxJUnarDSWPT]*" : "[imsxJUX]*") || (end != ')' && end != ':')) {
            throw PatternException.invalid("it has an unknown group or option after '(?'");
        }
        if (on.matches(".*([JarDSWPT]|xx).*")) {
            throw PatternException.unsupported("the option (?" + on + ")");
        }
        options = off.isEmpty() ? options + on : (options + on).replaceAll("[" + off + "]", "");
        if (end == ')') {
            return Anchors.ANYWHERE;
        }
        PatternNode body = body(false);
        options = outer;
        return body;
    }

    /** Up to and including the closing parenthesis. */
    private PatternNode.Choice body(boolean sharingNumbers) {
        if (++depth > MAX_DEPTH) {
            throw PatternException.invalid("parentheses nest deeper than " + MAX_DEPTH);
        }
        String outer = options;
        List<PatternNode> branches = branches(sharingNumbers);
        in.next(UNCLOSED);
        options = outer;
        depth--;
        return new PatternNode.Choice(branches);
    }

    private boolean has(char option) {
        return options.indexOf(option) >= 0;
    }
}
