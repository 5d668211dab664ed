package mqsh.pattern;

/** The conditions on a place in a name. Only a line feed ends a line. */
final class Anchors {
    static final PatternNode.Anchor ANYWHERE = (attempt, at) -> true;
    static final PatternNode.Anchor START = (attempt, at) -> at == 0;
    static final PatternNode.Anchor END = (attempt, at) -> at == attempt.name.length();
    static final PatternNode.Anchor LINE_START =
            (attempt, at) -> at == 0 || (attempt.byteAt(at - 1) == '\n' && !END.holds(attempt, at));
    static final PatternNode.Anchor LINE_END = (attempt, at) -> END.holds(attempt, at) || attempt.byteAt(at) == '\n';
    static final PatternNode.Anchor END_OF_LAST_LINE =
            (attempt, at) -> at + 1 >= attempt.name.length() && LINE_END.holds(attempt, at);

    private Anchors() {}

    static PatternNode.Anchor wordBoundary(ByteSets sets, boolean wanted) {
        return (attempt, at) -> (sets.isWord(attempt.byteAt(at - 1)) != sets.isWord(attempt.byteAt(at))) == wanted;
    }
}
