package mqsh.server.amqp1;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FromSections;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.MessageSection;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** Parses the SQL expression by which a link filters a stream, in RabbitMQ's dialect and within its limits. */
final class SqlFilter {
    private static final int MAX_CHARACTERS = 4096;
    private static final int MAX_TOKENS = 200;
    private static final int USUAL_PRIORITY = 4;
    private static final Pattern TOKEN = Pattern.compile("\\s*+(0x(?:[0-9A-F]{2})++|\\d++(?:\\.\\d++(?:E[+-]?\\d++)?)?"
            + "|'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"|\\[(?:[^\\[\\]]++|\\[\\[|]])*+]"
            + "|[a-zA-Z]\\w*+(?:\\.[a-zA-Z]\\w*+)?|<>|!=|[<>]=?|[-+*/%(),=])");
    private static final Set<String> RESERVED = Set.of(
            "and or not like in is null escape true false exists nan inf lower upper left right substring utc date"
                    .split(" ", -1));

    /** Null is SQL's unknown. */
    private interface Term {
        @Nullable
        Object of(MessageOutline message);
    }

    private final ArrayDeque<String> tokens = new ArrayDeque<>();
    private final LongSupplier clock;

    private SqlFilter(String sql, LongSupplier clock) {
        this.clock = clock;
        if (sql.length() > MAX_CHARACTERS) {
            throw new InvalidValueException("it is longer than " + MAX_CHARACTERS + " characters");
        }
        Matcher token = TOKEN.matcher(sql.stripTrailing());
        for (int at = 0; at < token.regionEnd(); at = token.end()) {
            if (!token.region(at, token.regionEnd()).lookingAt()) {
                throw new InvalidValueException("it cannot be read from character " + (at + 1));
            }
            tokens.add(token.group(1));
        }
        if (tokens.size() > MAX_TOKENS) {
            throw new InvalidValueException("it has more than " + MAX_TOKENS + " tokens");
        }
    }

    /** Throws {@link InvalidValueException} for what is no expression. */
    static Predicate<MessageOutline> parse(String sql, LongSupplier clock) {
        SqlFilter parser = new SqlFilter(sql, clock);
        Term whole = parser.disjunction();
        if (!parser.tokens.isEmpty()) {
            throw unexpected(parser.tokens.remove());
        }
        return message -> Boolean.TRUE.equals(whole.of(message));
    }

    private Term disjunction() {
        return chain(this::conjunction, "OR");
    }

    private Term conjunction() {
        return chain(this::negation, "AND");
    }

    private Term negation() {
        return takes("NOT") ? not(negation()) : comparison();
    }

    private Term comparison() {
        Term left = sum();
        if (takes("IS")) {
            boolean negated = takes("NOT");
            require("NULL");
            return message -> (left.of(message) == null) != negated;
        }
        if (takes("NOT")) {
            return not(membership(left));
        }
        if (isNext("LIKE", "IN")) {
            return membership(left);
        }
        return isNext("=", "<>", "!=", "<", "<=", ">", ">=") ? operation(left, next(), sum()) : left;
    }

    private Term membership(Term left) {
        if (takes("LIKE")) {
            int[] pattern = SqlValues.pattern(string(next()), takes("ESCAPE") ? string(next()) : null);
            return message -> left.of(message) instanceof String text ? (Object) SqlValues.like(text, pattern) : null;
        }
        require("IN");
        require("(");
        List<Term> choices = new ArrayList<>();
        do {
            choices.add(sum());
        } while (takes(","));
        require(")");
        return message -> {
            Object value = left.of(message);
            return value == null
                    ? null
                    : (Object) choices.stream()
                            .anyMatch(choice -> Boolean.TRUE.equals(SqlValues.apply(value, "=", choice.of(message))));
        };
    }

    private Term sum() {
        return chain(() -> chain(this::signed, "*", "/", "%"), "+", "-");
    }

    private Term signed() {
        return isNext("+", "-") ? operation(message -> BigInteger.ZERO, next(), primary()) : primary();
    }

    private Term primary() {
        String token = next();
        if (token.equals("(")) {
            Term inner = disjunction();
            require(")");
            return inner;
        } else if (token.equals("UTC")) {
            require("(");
            require(")");
            return message -> BigInteger.valueOf(clock.getAsLong());
        } else if (token.startsWith("[")) {
            return applicationProperty(
                    token.substring(1, token.length() - 1).replace("[[", "[").replace("]]", "]"));
        } else if (Character.isLetter(token.charAt(0)) && !RESERVED.contains(token.toLowerCase(Locale.ROOT))) {
            return field(token);
        }
        Object literal = literal(token);
        return message -> literal;
    }

    private static Object literal(String token) {
        if (token.equals("TRUE") || token.equals("FALSE")) {
            return token.equals("TRUE");
        } else if (token.startsWith("0x")) {
            return SqlValues.textOf(HexFormat.of().parseHex(token.substring(2)));
        } else if (Character.isDigit(token.charAt(0))) {
            return token.contains(".") ? (Object) Double.valueOf(token) : new BigInteger(token);
        }
        return string(token);
    }

    private static String string(String token) {
        String quote = token.substring(0, 1);
        if (!quote.equals("'") && !quote.equals("\"")) {
            throw unexpected(token);
        }
        return token.substring(1, token.length() - 1).replace(quote + quote, quote);
    }

    private static Term field(String token) {
        int dot = token.indexOf('.');
        String section = dot < 0 ? "a" : token.substring(0, dot);
        String name = token.substring(dot + 1);
        String property = name.replace('_', '-');
        if (section.equals("a") || section.equals("application_properties")) {
            return applicationProperty(name);
        } else if ((section.equals("p") || section.equals("properties")) && Mapping.PROPERTIES.contains(property)) {
            return message -> SqlValues.of(FromSections.field(message, property));
        } else if ((section.equals("h") || section.equals("header")) && name.equals("priority")) {
            return message -> requireNonNullElse(
                    SqlValues.of(
                            Encoded.field(message.get(MessageSection.HEADER).elements(), Mapping.PRIORITY)),
                    BigInteger.valueOf(USUAL_PRIORITY));
        }
        throw new InvalidValueException("there is no field " + token);
    }

    private static Term applicationProperty(String name) {
        return message -> SqlValues.of(
                message.get(MessageSection.APPLICATION_PROPERTIES).entries().getOrDefault(name, Encoded.NULL));
    }

    private Term chain(Supplier<Term> operand, String... operators) {
        Term term = operand.get();
        while (isNext(operators)) {
            term = operation(term, next(), operand.get());
        }
        return term;
    }

    private static Term operation(Term left, String operator, Term right) {
        return message -> SqlValues.apply(left.of(message), operator, right.of(message));
    }

    private static Term not(Term term) {
        return message -> term.of(message) instanceof Boolean truth ? (Object) !truth : null;
    }

    private boolean isNext(String... choices) {
        return Arrays.asList(choices).contains(tokens.peek());
    }

    private boolean takes(String token) {
        return isNext(token) && tokens.remove(token);
    }

    private void require(String token) {
        if (!takes(token)) {
            throw unexpected(next());
        }
    }

    private String next() {
        if (tokens.isEmpty()) {
            throw new InvalidValueException("it ends too soon");
        }
        return tokens.remove();
    }

    private static InvalidValueException unexpected(String token) {
        return new InvalidValueException("unexpected " + token);
    }
}
