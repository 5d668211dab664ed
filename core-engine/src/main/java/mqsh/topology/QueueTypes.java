package mqsh.topology;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import org.jspecify.annotations.Nullable;

/** The type that each virtual host gives to a queue that asks for none. */
public record QueueTypes(Map<String, String> byVhost) {
    private static final String ARGUMENT = QueueArgument.QUEUE_TYPE.argument();
    private static final String CLASSIC = "classic";

    /** Where several documents set a virtual host's default, the first counts. */
    public static QueueTypes of(Definitions... documents) {
        Map<String, String> byVhost = new HashMap<>();
        for (Definitions document : documents) {
            for (Item<String> vhost : document.items(Section.VHOSTS)) {
                byVhost.computeIfAbsent(vhost.value(), unused -> defaultIn(vhost.extras()));
            }
            // The export of a single virtual host describes it at the top.
            String single = defaultIn(document.header());
            if (single != null) {
                document.vhostNames().forEach(vhost -> byVhost.putIfAbsent(vhost, single));
            }
        }
        return new QueueTypes(byVhost);
    }

    /** The queue, with its type spelled out if the virtual host makes it other than classic. */
    public QueueDefinition resolve(Item<QueueDefinition> item) {
        QueueDefinition queue = item.value();
        String type = byVhost.getOrDefault(item.vhost(), CLASSIC);
        if (QueueDefinition.DEFAULT_TYPE.equals(queue.arguments().text(ARGUMENT))) {
            queue = withType(queue, null);
            type = Objects.requireNonNullElse(item.extras().text("type"), type);
        }
        boolean staysClassic = !queue.durable()
                || queue.autoDelete()
                || queue.exclusive()
                || CLASSIC.equals(item.extras().text("type"));
        return type.equals(CLASSIC) || staysClassic || queue.arguments().get(ARGUMENT) != null
                ? queue
                : withType(queue, FieldValue.of(type));
    }

    /** A resolved queue without the argument that only repeats the default. */
    static QueueDefinition withoutClassic(QueueDefinition queue) {
        return CLASSIC.equals(queue.arguments().text(ARGUMENT)) ? withType(queue, null) : queue;
    }

    private static QueueDefinition withType(QueueDefinition queue, @Nullable FieldValue type) {
        return queue.withArguments(queue.arguments().with(ARGUMENT, type));
    }

    /**
     * A virtual host's default queue type: null if its entry lacks the setting, and classic if the setting is
     * undefined.
     */
    static @Nullable String statedIn(FieldTable vhost) {
        return writtenIn(vhost) == null ? null : Objects.requireNonNullElse(defaultIn(vhost), CLASSIC);
    }

    static @Nullable String defaultIn(FieldTable vhost) {
        String type = writtenIn(vhost);
        return QueueDefinition.DEFAULT_TYPE.equals(type) ? null : type;
    }

    private static @Nullable String writtenIn(FieldTable vhost) {
        String type = vhost.table("metadata").text("default_queue_type");
        return type == null ? vhost.text("default_queue_type") : type;
    }
}
