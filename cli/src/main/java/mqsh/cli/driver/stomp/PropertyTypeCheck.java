package mqsh.cli.driver.stomp;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.error.LossyReadException;
import mqsh.cli.error.RefusedException;
import mqsh.model.FieldValue;
import mqsh.model.Message;

/**
 * Keeps a {@code move} or a {@code dump --take} from turning a JMS property that is a number or a boolean into text. A STOMP
 * frame does not show a property's type, but a selector does: {@code LIKE} matches only strings.
 */
final class PropertyTypeCheck {
    private static final Pattern MAY_BE_TYPED =
            Pattern.compile("true|false|null|NaN|-?(Infinity|\\d[\\d.E-]*)|[\\[{].*");

    /** Records that the broker or mqsh added, which no application relies on to be typed. */
    private static final Pattern BOOKKEEPING = Pattern.compile("JMSX.*|_*AMQ_.*|originalExpiration|mqsh_.*");

    private final ReadRequest request;
    private final String scheme;
    private final Predicate<String> anyMatches;

    /** For each property, the number of the last delivery in which it is known to be text. */
    private final Map<String, Long> checkedUpTo = new HashMap<>();

    /**
     * @param scheme of the URL that keeps the types
     * @param anyMatches asks the broker whether a selector matches any message that mqsh holds unacknowledged
     */
    PropertyTypeCheck(ReadRequest request, String scheme, Predicate<String> anyMatches) {
        this.request = request;
        this.scheme = scheme;
        this.anyMatches = anyMatches;
    }

    /** Whether any property's text could stand for a value of another type. */
    static boolean mayHaveTypes(Message message) {
        return message.properties().headers().entries().values().stream().anyMatch(PropertyTypeCheck::mayBeTyped);
    }

    private static boolean mayBeTyped(FieldValue value) {
        return MAY_BE_TYPED.matcher(value.toString()).matches();
    }

    /** For the message that the subscription has just handed out. */
    void requireText(Message message, StompSubscription subscription) {
        requireText(message, subscription.delivered(), subscription.delivered() + subscription.inbox.size());
    }

    /**
     * One question to the broker covers all the messages that have arrived by then.
     *
     * @param number of this delivery
     * @param arrived how many deliveries have arrived so far
     */
    void requireText(Message message, long number, long arrived) {
        if (!request.needsWholeMessages()) {
            return;
        }
        message.properties().headers().entries().forEach((name, value) -> {
            if (checkedUpTo.getOrDefault(name, -1L) < number
                    && mayBeTyped(value)
                    && !BOOKKEEPING.matcher(name).matches()) {
                requireText(name);
                checkedUpTo.put(name, arrived);
            }
        });
    }

    private void requireText(String name) {
        String finding;
        try {
            // Only Artemis has quoted identifiers. ActiveMQ refuses the selector.
            String identifier = name.matches("[A-Za-z_$][\\w$]*") ? name : '"' + name.replace("\"", "\"\"") + '"';
            if (!anyMatches.test(identifier + " IS NOT NULL AND NOT (" + identifier + " LIKE '%')")) {
                return;
            }
            finding = "is not text";
        } catch (RefusedException noSuchSelector) {
            finding = "may not be text";
        }
        throw new LossyReadException(
                "the property '" + name + "' of a message in " + request.from() + " " + finding
                        + ", and would lose its type over STOMP",
                "Use " + scheme + "://");
    }
}
