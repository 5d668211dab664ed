package mqsh.amqp1;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** RabbitMQ 4's addresses: {@code /queues/NAME} and {@code /exchanges/NAME/KEY}, each part percent-encoded. */
public final class Addresses {
    public static final String MANAGEMENT = "/management";

    private static final String QUEUES = "/queues/";
    private static final String EXCHANGES = "/exchanges/";

    /** An exchange and a routing key. A queue is the default exchange with the queue's name as the key. */
    public record Route(String exchange, String key) {
        public boolean isQueue() {
            return exchange.isEmpty();
        }
    }

    private Addresses() {}

    public static String ofQueue(String name) {
        return QUEUES + encode(name);
    }

    public static String ofExchange(String name, String key) {
        return name.isEmpty() ? ofQueue(key) : EXCHANGES + encode(name) + (key.isEmpty() ? "" : "/" + encode(key));
    }

    /** Returns null if the text is not one of these addresses. */
    public static @Nullable Route parse(String address) {
        try {
            if (address.startsWith(QUEUES) && address.length() > QUEUES.length()) {
                return new Route("", decode(address.substring(QUEUES.length())));
            }
            String[] parts = address.startsWith(EXCHANGES) ? address.split("/", -1) : new String[0];
            return parts.length < 3 || parts.length > 4 || parts[2].isEmpty() || parts[2].equals("amq.default")
                    ? null
                    : new Route(decode(parts[2]), parts.length == 4 ? decode(parts[3]) : "");
        } catch (IllegalArgumentException badEscape) {
            return null;
        }
    }

    public static String encode(String part) {
        return URLEncoder.encode(part, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
    }

    /** Throws {@link IllegalArgumentException} for a bad escape. */
    public static String decode(String part) {
        return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    }
}
