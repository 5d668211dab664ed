package mqsh.cli.driver.mqtt;

import mqsh.cli.driver.Destination;
import mqsh.cli.error.TopicsOnlyException;
import mqsh.cli.error.UsageException;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.mqtt.Conversion;
import mqsh.mqtt.Packets;

/** Topic names and topic filters. */
final class Topics {
    private static final String SHARED = "$share/";

    private Topics() {}

    /**
     * The topic to publish to. A resent message may keep its original route, which is a topic or a key of RabbitMQ's
     * {@code amq.topic}.
     */
    static String toSendTo(Destination to, boolean again, String broker) {
        String topic;
        if (again && to instanceof Destination.Exchange route && route.name().isEmpty()) {
            topic = route.key();
        } else if (again
                && to instanceof Destination.Exchange route
                && route.name().equals(ExchangeDefinition.AMQ_TOPIC)) {
            topic = Conversion.topicOf(route.key());
        } else {
            topic = nameOf(to, broker);
        }
        if (!isName(topic)) {
            throw new UsageException("cannot send to the topic '" + topic.replace('\0', ' ')
                    + "': it must be from 1 to 65,535 bytes long, without NUL and the wildcards + and #");
        }
        return topic;
    }

    static String toReadFrom(Destination from, String broker) {
        String filter = nameOf(from, broker);
        String[] levels = filter.split("/", -1);
        for (int i = 0; i < levels.length; i++) {
            boolean wildcard = levels[i].equals("+") || (levels[i].equals("#") && i == levels.length - 1);
            if ((!wildcard && hasWildcard(levels[i])) || !Packets.isString(filter)) {
                throw new UsageException(
                        "'" + filter.replace('\0', ' ')
                                + "' is no topic filter: + stands for one whole level, and # for all the rest, as in a/+/c or a/#");
            }
        }
        return filter;
    }

    static boolean isName(String topic) {
        return !topic.isEmpty() && !hasWildcard(topic) && Packets.isString(topic);
    }

    /** Each message of a shared subscription goes to only one of its subscribers. */
    static boolean isShared(String filter) {
        return filter.startsWith(SHARED);
    }

    /** Whether any broker might match the topic. RabbitMQ and Artemis treat a dot as a slash, and a star as a plus. */
    static boolean mayMatch(String filter, String topic) {
        String plain = isShared(filter) ? filter.substring(filter.indexOf('/', SHARED.length()) + 1) : filter;
        return matches(plain, topic) || matches(Conversion.topicOf(plain), Conversion.topicOf(topic));
    }

    private static boolean matches(String filter, String topic) {
        String[] wanted = filter.split("/", -1);
        String[] levels = topic.split("/", -1);
        for (int i = 0; i < wanted.length; i++) {
            if (wanted[i].equals("#")) {
                return true;
            }
            if (i == levels.length || !(wanted[i].equals("+") || wanted[i].equals(levels[i]))) {
                return false;
            }
        }
        return wanted.length == levels.length;
    }

    private static boolean hasWildcard(String text) {
        return text.indexOf('+') >= 0 || text.indexOf('#') >= 0;
    }

    private static String nameOf(Destination destination, String broker) {
        if (destination instanceof Destination.Topic) {
            return destination.name();
        }
        throw new TopicsOnlyException(
                broker, destination instanceof Destination.Exchange ? "NAME" : destination.name());
    }
}
