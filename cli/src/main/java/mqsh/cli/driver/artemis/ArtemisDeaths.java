package mqsh.cli.driver.artemis;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.DeadLettering;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;

/** What Artemis records on a message that it moves to a dead-letter or expiry address. */
public final class ArtemisDeaths implements DeadLettering {
    public static final String DUPLICATE_ID = "_AMQ_DUPL_ID";

    private static final String EXPIRED = "_AMQ_ACTUAL_EXPIRY";

    @Override
    public Optional<Death> deathOf(Message message) {
        FieldTable headers = message.properties().headers();
        Long expired = headers.integer(EXPIRED);
        return Optional.ofNullable(headers.text("_AMQ_ORIG_QUEUE"))
                .map(queue -> expired == null
                        ? new Death(queue, "delivery_limit", null)
                        : new Death(queue, "expired", Instant.ofEpochMilli(expired)));
    }

    /** The record of the death is renamed, and so is the id by which the broker would drop the retry as a duplicate. */
    @Override
    public Message forRetry(Message message) {
        MessageProperties properties = message.properties();
        for (Map.Entry<String, FieldValue> header :
                properties.headers().entries().entrySet()) {
            String name = header.getKey();
            if (name.startsWith("_AMQ_ORIG_") || name.equals(EXPIRED) || name.equals(DUPLICATE_ID)) {
                properties = properties.withHeader(name, null).withHeader("mqsh_retried" + name, header.getValue());
            }
        }
        return message.withProperties(properties);
    }
}
