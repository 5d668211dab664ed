package mqsh.cli.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.jq.Jq;
import org.jspecify.annotations.Nullable;

/** Text with {@code {{placeholders}}}. What a placeholder yields is inserted as it is, and never read again. */
public final class Template {
    private static final String KNOWN =
            "seq, uuid, now, millis, seconds, int MIN MAX, decimal MIN MAX, pick A B..., hex LENGTH, or a jq path such as .json.id";

    private interface Part {
        String render(long sequence, Supplier<JsonNode> message);
    }

    private final List<Part> parts = new ArrayList<>();
    private final @Nullable BodyCodec bodies;
    private boolean usesMessage;

    private Template(@Nullable BodyCodec bodies) {
        this.bodies = bodies;
    }

    /**
     * Throws {@link UsageException} for a faulty placeholder.
     *
     * @param bodies null if there will be no message for jq paths to read
     */
    public static Template compile(String text, @Nullable BodyCodec bodies) {
        Template template = new Template(bodies);
        // The innermost pair of braces counts, so that JSON may close right after a placeholder.
        Matcher placeholder =
                Pattern.compile("\\{\\{(?!\\{)(.*?)}}", Pattern.DOTALL).matcher(text);
        int end = 0;
        while (placeholder.find()) {
            template.addText(text.substring(end, placeholder.start()));
            template.parts.add(template.placeholder(placeholder.group(1).strip()));
            end = placeholder.end();
        }
        if (text.indexOf("{{", end) >= 0) {
            throw new UsageException(
                    "a {{ in the template is never closed. For the braces themselves write {{braces}}");
        }
        template.addText(text.substring(end));
        return template;
    }

    /**
     * Fills the placeholders.
     *
     * @param sequence counts from 1
     */
    public String render(long sequence, @Nullable Delivery about) {
        JsonNode message = usesMessage && about != null ? JqInput.of(about, requireNonNull(bodies)) : null;
        Supplier<JsonNode> input = () -> requireNonNull(message);
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            text.append(part.render(sequence, input));
        }
        return text.toString();
    }

    private void addText(String text) {
        parts.add((sequence, message) -> text);
    }

    private Part placeholder(String source) {
        if (source.startsWith(".") || source.startsWith("(") || source.startsWith("xpath(")) {
            if (bodies == null) {
                throw new UsageException("{{" + source + "}} reads a message, and here there is none to read");
            }
            usesMessage = true;
            Jq expression = JqInput.checked(Jq.compile(source));
            return (sequence, message) -> field(source, expression, message.get());
        }
        List<String> words = List.of(source.split("\\s+"));
        List<String> arguments = words.subList(1, words.size());
        try {
            return generated(
                    words.get(0) + (words.get(0).equals("pick") && !arguments.isEmpty() ? "" : "/" + arguments.size()),
                    arguments);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new UsageException("cannot fill {{" + source + "}}. A placeholder is one of: " + KNOWN, e);
        }
    }

    private static Part generated(String signature, List<String> arguments) {
        return switch (signature) {
            case "seq/0" -> (sequence, message) -> Long.toString(sequence);
            case "uuid/0" -> (sequence, message) -> UUID.randomUUID().toString();
            case "now/0" ->
                (sequence, message) ->
                        Instant.ofEpochMilli(System.currentTimeMillis()).toString();
            case "millis/0" -> (sequence, message) -> Long.toString(System.currentTimeMillis());
            case "seconds/0" -> (sequence, message) -> Long.toString(System.currentTimeMillis() / 1000);
            case "braces/0" -> (sequence, message) -> "{{";
            case "pick" ->
                (sequence, message) -> arguments.get(ThreadLocalRandom.current().nextInt(arguments.size()));
            case "int/2" -> between(arguments, 0);
            case "decimal/2" -> between(arguments, 2);
            case "hex/1" -> hex(Short.parseShort(arguments.get(0)));
            default -> throw new IllegalArgumentException(signature);
        };
    }

    /** A random number between the two ends, both included. */
    private static Part between(List<String> ends, int decimals) {
        long min = new BigDecimal(ends.get(0)).scaleByPowerOfTen(decimals).longValueExact();
        long bound = Math.addExact(
                new BigDecimal(ends.get(1)).scaleByPowerOfTen(decimals).longValueExact(), 1);
        if (min >= bound) {
            throw new IllegalArgumentException("an empty range");
        }
        return (sequence, message) -> BigDecimal.valueOf(
                        ThreadLocalRandom.current().nextLong(min, bound), decimals)
                .toPlainString();
    }

    private static Part hex(int digits) {
        if (digits < 0) {
            throw new IllegalArgumentException("a negative length");
        }
        return (sequence, message) -> {
            byte[] bytes = new byte[(digits + 1) / 2];
            ThreadLocalRandom.current().nextBytes(bytes);
            return HexFormat.of().formatHex(bytes).substring(0, digits);
        };
    }

    /**
     * A missing field is printed as null. A failure stops the run, so that no message is taken without being printed.
     */
    private static String field(String source, Jq expression, JsonNode message) {
        try {
            return expression.text(message);
        } catch (Jq.Inapplicable e) {
            throw new UsageException(
                    "{{" + source + "}} fails on a message: " + e.getMessage()
                            + ". To print nothing for such a one, write {{(" + source + ")?}}",
                    e);
        }
    }
}
