package mqsh.cli.format.jq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Deadline;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Function;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Version;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.misc.OnigUtils;
import net.thisptr.jackson.jq.path.Path;
import org.joni.Matcher;
import org.joni.Option;
import org.joni.exception.JOniException;
import org.jspecify.annotations.Nullable;

/**
 * Wraps one of the two library functions behind {@code test}, {@code match}, {@code sub} and the like. They search
 * without a time limit, so each search is first tried here with one.
 *
 * @param flagsAt the index of the argument that holds the flags; the first argument is the pattern
 */
record TimedRegex(Function original, int flagsAt) implements Function {
    private static final Duration LIMIT = Duration.ofSeconds(5);

    @Override
    public void apply(
            Scope scope, List<Expression> arguments, JsonNode input, Path path, PathOutput output, Version version)
            throws JsonQueryException {
        if (!input.isTextual()) {
            throw new JsonQueryException("%s cannot be matched, as it is not a string", input);
        }
        arguments
                .get(0)
                .apply(
                        scope,
                        input,
                        pattern -> arguments.get(flagsAt).apply(scope, input, flags -> {
                            if (pattern.isTextual()) {
                                searchWithinLimit(
                                        pattern.textValue(),
                                        flags.textValue(),
                                        input.textValue().getBytes(UTF_8));
                            }
                        }));
        original.apply(scope, arguments, input, path, output, version);
    }

    private static void searchWithinLimit(String pattern, @Nullable String flags, byte[] text)
            throws JsonQueryException {
        Deadline deadline = Deadline.after(LIMIT);
        try {
            OnigUtils.Pattern compiled = new OnigUtils.Pattern(pattern, flags);
            Matcher matcher = compiled.regex.matcher(text);
            int from = 0;
            do {
                matcher.setTimeout(Math.max(1, deadline.remaining().toNanos()));
                if (matcher.searchInterruptible(from, text.length, Option.NONE) < 0) {
                    return;
                }
                from = Math.max(matcher.getEnd(), matcher.getBegin() + 1);
                while (from < text.length && (text[from] & 0xC0) == 0x80) {
                    from++;
                }
            } while (compiled.global && from < text.length);
        } catch (JOniException e) {
            throw new UsageException(
                    "in the jq expression: \"" + pattern + "\" is not a regular expression: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            throw new UsageException(
                    "the regular expression \"" + pattern + "\" takes more than " + LIMIT.toSeconds()
                            + " s on one message, which is the limit. Does it nest one repetition in another?",
                    e);
        }
    }
}
