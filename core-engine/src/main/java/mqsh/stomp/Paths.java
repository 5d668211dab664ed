package mqsh.stomp;

import java.util.regex.Pattern;
import mqsh.model.entity.ExchangeDefinition;

/** How destinations are spelled, by RabbitMQ and by the embedded broker. */
public final class Paths {
    /** A queue that is created if it is missing. */
    public static final String QUEUE = "/queue/";

    /** A queue that must exist. */
    public static final String EXISTING_QUEUE = "/amq/queue/";

    public static final String TOPIC = "/topic/";
    public static final String EXCHANGE = "/exchange/";

    /** As a reply-to, this creates a private queue and subscribes the connection to it. */
    public static final String TEMP_QUEUE = "/temp-queue/";

    /** The prefix under which the replier sees a temporary queue. */
    public static final String REPLY_QUEUE = "/reply-queue/";

    /** The exchange that carries Spring's application and user destinations, with the whole path as the key. */
    public static final String SPRING_EXCHANGE = "amq.direct";

    private static final Pattern ESCAPE = Pattern.compile("%2[Ff]");

    private Paths() {}

    /** A name as one segment of a path. */
    public static String escape(String name) {
        return name.replace("/", "%2F");
    }

    /** As in RabbitMQ, only the slash is escaped: any other percent sign stands for itself. */
    public static String unescape(String segment) {
        return ESCAPE.matcher(segment).replaceAll("/");
    }

    /** The destination that stands for an exchange and a routing key. */
    public static String of(String exchange, String key) {
        if (exchange.isEmpty()) {
            return QUEUE + escape(key);
        }
        return exchange.equals(ExchangeDefinition.AMQ_TOPIC)
                ? TOPIC + escape(key)
                : EXCHANGE + escape(exchange) + (key.isEmpty() ? "" : "/" + escape(key));
    }
}
