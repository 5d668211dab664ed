package mqsh.server.stomp;

import java.util.List;
import java.util.stream.Stream;
import mqsh.stomp.Paths;
import org.jspecify.annotations.Nullable;

/**
 * The destination prefixes of a Spring application. Each is kept with a slash at both ends.
 *
 * @param application messages sent under it go to whoever stands in for the application
 * @param user destinations under it belong to one user or connection
 * @param topic where an application's answers go by default; {@code /topic} keeps working beside it
 */
public record Prefixes(String application, String user, String topic) {
    public static final Prefixes SPRING = new Prefixes("/app", "/user", "/topic");

    /** Throws {@link IllegalArgumentException} if a destination could belong to two of them, or to RabbitMQ's. */
    public Prefixes {
        application = enclosed(application);
        user = enclosed(user);
        topic = enclosed(topic);
        List<String> all = Stream.of(
                        application,
                        user,
                        topic.equals(Paths.TOPIC) ? "" : topic,
                        Paths.TOPIC,
                        Paths.QUEUE,
                        Paths.EXISTING_QUEUE,
                        Paths.EXCHANGE,
                        Paths.TEMP_QUEUE,
                        Paths.REPLY_QUEUE)
                .filter(prefix -> !prefix.isEmpty())
                .sorted()
                .toList();
        for (int i = 1; i < all.size(); i++) {
            if (all.get(i).startsWith(all.get(i - 1))) {
                throw new IllegalArgumentException("the prefix " + all.get(i - 1) + " overlaps " + all.get(i)
                        + ", which has another meaning. Choose a different one");
            }
        }
    }

    /** Null stands for the defaults, so that a broker that never speaks STOMP need not load this class. */
    public static Prefixes orSpring(@Nullable Prefixes chosen) {
        return chosen == null ? SPRING : chosen;
    }

    private static String enclosed(String prefix) {
        return ("/" + prefix + "/").replaceAll("/+", "/");
    }
}
