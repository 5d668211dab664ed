package mqsh.cli.format.jq;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.model.InvalidValueException;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;

/** A compiled jq expression. */
public final class Jq {
    /** The expression fails on this input, as when it adds text to a number. */
    public static final class Inapplicable extends Exception {
        Inapplicable(Exception cause) {
            super(words(cause), cause);
        }

        private static String words(Exception cause) {
            if (cause instanceof JsonQueryException own) {
                return own.getOriginalMessage();
            }
            return cause instanceof InputException unreadable ? unreadable.getMessage() : Causes.reason(cause);
        }
    }

    /** An input in which {@code xpath} can search. */
    public interface HoldsXml {
        @Nullable
        Document xml();
    }

    private interface Program {
        List<JsonNode> run(JsonNode input) throws JsonQueryException;
    }

    /**
     * Holds the built-in functions. Loading them takes a tenth of a second, so it happens only for an expression that
     * calls one.
     */
    private static final class Functions {
        static final Scope BUILT_IN = Builtins.scope();
    }

    private final Program program;
    private final Set<List<String>> paths;
    private final boolean assignsInsideOneField;

    private Jq(String source, boolean mayAssign, boolean onlyBooleans) {
        PlainPath path = PlainPath.parse(source);
        if (path != null) {
            paths = Set.of(path.start());
            assignsInsideOneField = false;
            program = input -> List.of(readable(path.valueIn(input)));
            return;
        }
        try {
            JqTokenizer.Parsed parsed = JqTokenizer.parse(source, mayAssign);
            paths = ExpressionTrees.pathsOfInput(parsed.tree());
            assignsInsideOneField = !paths.isEmpty()
                    && Assignments.stayInside(paths.iterator().next().get(0), parsed.tree());
            Rewriter.Rewritten rewritten = Rewriter.program(parsed, onlyBooleans, () -> Functions.BUILT_IN);
            program = input -> run(rewritten, input);
        } catch (StackOverflowError e) {
            throw new UsageException("the jq expression is nested too deeply", e);
        }
    }

    /** Throws {@link UsageException} for a faulty expression. */
    public static Jq compile(String source) {
        return new Jq(source, true, false);
    }

    /**
     * As {@link #compile}, but also refuses an assignment. That yields the changed input, and so would match every
     * input.
     */
    public static Jq question(String source) {
        return new Jq(source, false, false);
    }

    /** As {@link #question}, but {@code and} and {@code or} refuse an operand that is not true, false or null. */
    public static Jq strictQuestion(String source) {
        return new Jq(source, false, true);
    }

    /**
     * The first one or two names of each path that the expression reads directly from its input, such as {@code .a.b}.
     */
    public Set<List<String>> pathsOfInput() {
        return paths;
    }

    /** Whether it is sure to be only assignments that read and change nothing outside this field of its input. */
    public boolean assignsOnlyInside(String field) {
        return assignsInsideOneField && paths.iterator().next().get(0).equals(field);
    }

    /** The expression's results. Past a limit it throws {@link UsageException}, which jq's {@code try} cannot catch. */
    public List<JsonNode> apply(JsonNode input) throws Inapplicable {
        JqBudget.renew();
        try {
            return program.run(input);
        } catch (Failure | InvalidValueException notOfTheExpression) {
            throw notOfTheExpression;
        } catch (JsonQueryException | RuntimeException e) {
            throw new Inapplicable(e);
        } catch (StackOverflowError e) {
            throw JqBudget.tooDeep();
        } catch (OutOfMemoryError e) {
            throw new UsageException("the jq expression needs more memory than Java has");
        }
    }

    private static List<JsonNode> run(Rewriter.Rewritten rewritten, JsonNode input) throws JsonQueryException {
        List<JsonNode> results = new ArrayList<>();
        Scope scope = Scope.newChildScope(rewritten.functions());
        scope.setValue(XPathFunction.ROOT, input);
        rewritten.root().apply(scope, input, result -> {
            JqBudget.requireValues(results.size() + 1);
            results.add(readable(result));
        });
        return results;
    }

    /** Makes a result that is an undecodable body fail here, where the failure counts as the expression's. */
    private static JsonNode readable(JsonNode result) {
        requireNonNull(result.getNodeType());
        return result;
    }

    /** The results as {@code jq -r} prints them, with a space between them. */
    public String text(JsonNode input) throws Inapplicable {
        StringBuilder text = new StringBuilder();
        String gap = "";
        for (JsonNode result : apply(input)) {
            try {
                text.append(gap).append(JsonValues.text(result));
            } catch (InputException e) {
                throw new Inapplicable(e);
            }
            if (!gap.isEmpty()) {
                JqBudget.requireCharacters(text.length());
            }
            gap = " ";
        }
        return text.toString();
    }
}
