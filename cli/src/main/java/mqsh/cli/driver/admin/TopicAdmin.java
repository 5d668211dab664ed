package mqsh.cli.driver.admin;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The capability to show topics and who listens to them. */
public interface TopicAdmin {
    /**
     * One subscription to a topic.
     *
     * @param messages how many wait for it or are unacknowledged
     */
    record Subscriber(
            String name,
            @Nullable String clientId,
            boolean durable,
            boolean active,
            long messages,
            @Nullable String selector) {
        public boolean is(DurableSubscriptions.Id id) {
            return durable && name.equals(id.name()) && id.clientId().equals(clientId);
        }
    }

    /** Each topic's subscribers, by the topic's name, in order. */
    Map<String, List<Subscriber>> topics();
}
