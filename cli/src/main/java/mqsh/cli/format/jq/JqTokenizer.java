package mqsh.cli.format.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.internal.javacc.ExpressionParser;
import net.thisptr.jackson.jq.internal.javacc.ExpressionParserTokenManager;
import net.thisptr.jackson.jq.internal.javacc.ParseException;
import net.thisptr.jackson.jq.internal.javacc.SimpleCharStream;
import net.thisptr.jackson.jq.internal.javacc.Token;
import net.thisptr.jackson.jq.internal.javacc.TokenMgrError;

/** Supplies tokens to the library's parser. On the way it keeps number literals exact, and refuses common mistakes. */
final class JqTokenizer extends ExpressionParserTokenManager {
    /**
     * An expression as the library parsed it.
     *
     * @param numbers the tree's number literals are positions in this list
     */
    record Parsed(Expression tree, List<JsonNode> numbers) {}

    private static final Pattern HYPHENATED = Pattern.compile("\\w+(?:-\\d+)*+-(?!\\d+[eE]-?\\d+\\b)\\w+(?:-\\w+)*+");

    private final String source;
    private final boolean mayAssign;
    private final SimpleCharStream characters;
    private final List<JsonNode> numbers = new ArrayList<>();

    private JqTokenizer(String source, boolean mayAssign, SimpleCharStream characters) {
        super(characters);
        this.source = source;
        this.mayAssign = mayAssign;
        this.characters = characters;
    }

    static Parsed parse(String source, boolean mayAssign) {
        // The buffer holds the whole source, so that a position in the stream is also a position in the source.
        SimpleCharStream characters = new SimpleCharStream(new StringReader(source), 1, 1, source.length() + 2);
        JqTokenizer tokens = new JqTokenizer(source, mayAssign, characters);
        try {
            ExpressionParser parser = new ExpressionParser(tokens);
            ExpressionTrees.set(parser, "version", Versions.JQ_1_6);
            return new Parsed(parser.Start(), tokens.numbers);
        } catch (Failure failure) {
            throw failure;
        } catch (ParseException e) {
            Token found = e.currentToken == null ? null : e.currentToken.next;
            throw tokens.faulty(
                    found == null || found.kind == EOF
                            ? "it ends too early"
                            : "it goes wrong at column " + found.beginColumn,
                    e);
        } catch (TokenMgrError e) {
            throw tokens.faulty(
                    "it goes wrong at column " + characters.getEndColumn()
                            + ". Text needs double quotes, and the operators are and, or and | not",
                    e);
        } catch (RuntimeException e) {
            throw tokens.faulty(Causes.reason(e).lines().findFirst().orElse("").replaceFirst("\\.$", ""), e);
        }
    }

    private Failure faulty(String reason, Throwable cause) {
        return new UsageException(
                "'" + source + "' is not a jq expression: " + reason + ". One looks like .json.status == \"failed\"",
                cause);
    }

    @Override
    public Token getNextToken() {
        Token token = super.getNextToken();
        switch (token.kind) {
            case INTEGER_LITERAL, FLOAT_LITERAL -> {
                numbers.add(Numbers.parse(token.image));
                token.kind = INTEGER_LITERAL;
                token.image = Integer.toString(numbers.size() - 1);
            }
            case ASSIGN_OP,
                    UPDATE_OP,
                    PLUS_EQUAL,
                    MINUS_EQUAL,
                    TIMES_EQUAL,
                    DIVIDE_EQUAL,
                    MODULO_EQUAL,
                    DEFAULT_EQUAL -> {
                if (!mayAssign) {
                    throw new UsageException("in '" + source + "', " + token.image
                            + " assigns, so every message would match: did you mean ==?");
                }
            }
            case IDENTIFIER_AFTER_DOT -> refuseHyphens(characters.bufpos + 1 - token.image.length());
            default -> {}
        }
        return token;
    }

    /** jq reads {@code .error-type} as {@code .error} minus the function {@code type}. */
    private void refuseHyphens(int nameStart) {
        Matcher name = HYPHENATED.matcher(source).region(nameStart, source.length());
        if (!name.lookingAt()) {
            return;
        }
        String path = source.substring(0, nameStart - 1);
        String meant = path.endsWith(".properties")
                ? path + "." + name.group().replace('-', '_')
                : path + (path.matches("(?s).*[\\w\\])\"?]") ? "" : ".") + "[\"" + name.group() + "\"]";
        throw new UsageException("jq takes the hyphen in ." + name.group() + " for a minus. Write " + meant
                + source.substring(name.end()) + " or, to subtract, put spaces around it");
    }
}
