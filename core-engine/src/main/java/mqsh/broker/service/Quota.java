package mqsh.broker.service;

import java.util.Map;
import java.util.function.Supplier;
import mqsh.broker.error.ReplyCode;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;

/**
 * The part of the memory budget that definitions, or channels and consumers, may take. Sizes are generous estimates.
 */
public final class Quota {
    public static final int VIRTUAL_HOST_BYTES = 8 << 10;
    public static final int CHANNEL_BYTES = 2048;

    private static final int QUEUE_BYTES = 2048;
    private static final int EXCHANGE_BYTES = 1536;
    private static final int BINDING_BYTES = 768;
    private static final int KEY_WORD_BYTES = 256;
    private static final int CONSUMER_BYTES = 512;
    private static final int RETAINED_KEY_BYTES = 192;
    private static final int VALUE_BYTES = 128;

    private final String family;
    private final long limitBytes;
    private long usedBytes;
    private boolean enforced;

    Quota(String family, long limitBytes) {
        this.family = family;
        this.limitBytes = limitBytes;
    }

    public static long bytesOf(QueueDefinition queue) {
        return QUEUE_BYTES + bytesOf(queue.name(), queue.arguments());
    }

    public static long bytesOf(ExchangeDefinition exchange) {
        return EXCHANGE_BYTES + bytesOf(exchange.name(), exchange.arguments());
    }

    public static long bytesOf(Binding binding) {
        long words =
                binding.routingKey().chars().filter(letter -> letter == '.').count() + 1;
        return BINDING_BYTES
                + KEY_WORD_BYTES * words
                + bytesOf(binding.source() + binding.destination() + binding.routingKey(), binding.arguments());
    }

    public static long bytesOfRetainedKey(String key) {
        return RETAINED_KEY_BYTES + 2L * key.length();
    }

    public static long bytesOfConsumer(String names, FieldTable arguments) {
        return CONSUMER_BYTES + bytesOf(names, arguments);
    }

    /** Until this is called nothing is refused, so that a data folder always opens whole. */
    public void enforce() {
        enforced = true;
    }

    /**
     * Throws if so many more bytes would exceed the quota. Call it before changing anything. {@code action} follows
     * "Cannot" in the error.
     */
    public void check(long bytes, ReplyCode code, Supplier<String> action) {
        if (enforced && usedBytes + bytes > limitBytes) {
            throw code.because("limit reached: " + family + " may take " + limitBytes
                    + " bytes together. Remove some, or give the broker a larger heap. Cannot " + action.get());
        }
    }

    public void add(long bytes) {
        usedBytes += bytes;
    }

    public void remove(long bytes) {
        usedBytes -= bytes;
    }

    long usedBytes() {
        return usedBytes;
    }

    /** Text counts twice, because the journal's index holds a second copy. */
    private static long bytesOf(String name, FieldValue value) {
        long bytes = 4L * name.length();
        if (value instanceof FieldTable table) {
            for (Map.Entry<String, FieldValue> field : table.entries().entrySet()) {
                bytes += VALUE_BYTES + bytesOf(field.getKey(), field.getValue());
            }
        } else if (value instanceof FieldValue.Array array) {
            for (FieldValue element : array.values()) {
                bytes += VALUE_BYTES + bytesOf("", element);
            }
        } else if (value instanceof FieldValue.Binary binary) {
            bytes += 2L * binary.bytes().length;
        } else if (value instanceof FieldValue.Text text) {
            bytes += 4L * text.value().length();
        }
        return bytes;
    }
}
