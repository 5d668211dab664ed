package mqsh.model.version;

import java.util.List;
import mqsh.pattern.PatternException;
import mqsh.pattern.Pcre;
import org.jspecify.annotations.Nullable;

/** What RabbitMQ demands of the pattern in a policy or a permission. */
public final class PatternRules {
    private static final int MAX_BYTES = 1024;

    private PatternRules() {}

    public static List<Refusal> refusalsOf(String pattern) {
        try {
            Pcre.compile(pattern);
        } catch (PatternException e) {
            return e.isInvalid() ? List.of(Refusal.always(words(pattern, e))) : List.of();
        }
        try {
            Pcre.requireCurrent(pattern);
        } catch (PatternException e) {
            return List.of(Refusal.from(RabbitMqVersion.V4_3, words(pattern, e)));
        }
        return Pcre.bytesOf(pattern).length() > MAX_BYTES
                ? List.of(Refusal.from(RabbitMqVersion.V4_3, "a pattern can be at most " + MAX_BYTES + " bytes long"))
                : List.of();
    }

    /** Why mqsh cannot evaluate a pattern that RabbitMQ may accept. Null for any other pattern. */
    public static @Nullable String whyUnreadable(String pattern) {
        try {
            Pcre.compile(pattern);
            return null;
        } catch (PatternException e) {
            return e.isInvalid() ? null : words(pattern, e);
        }
    }

    private static String words(String pattern, PatternException refusal) {
        return "the pattern '" + pattern + "' " + refusal.getMessage();
    }
}
