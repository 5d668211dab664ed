package mqsh.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import mqsh.model.Binding;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/**
 * Sends each message to one destination, in proportion to the weight in its binding key. Equal keys go to the same
 * place, and a new binding takes keys only for itself. The hash is not RabbitMQ's, so the chosen queue may differ.
 */
final class ConsistentHashMatcher implements Matcher {
    private static final List<Property> HASHABLE =
            List.of(Property.MESSAGE_ID, Property.CORRELATION_ID, Property.TIMESTAMP);

    private final @Nullable String header;
    private final @Nullable Property property;
    private final Map<String, List<Binding>> byDestination = new LinkedHashMap<>();
    private final TreeMap<Long, Binding> byFirstBucket = new TreeMap<>();

    /** Zero after a change, until the next message deals the buckets again. */
    private long buckets;

    ConsistentHashMatcher(FieldTable arguments) {
        header = arguments.text("hash-header");
        String name = arguments.text("hash-property");
        property = HASHABLE.stream()
                .filter(candidate -> candidate.label().equals(name))
                .findFirst()
                .orElse(null);
        if (name != null && header != null) {
            throw new InvalidValueException("hash-header and hash-property are mutually exclusive");
        }
        if (name != null && property == null) {
            throw new InvalidValueException("Unsupported property: " + name);
        }
    }

    @Override
    public void add(Binding binding) {
        if (!binding.routingKey().matches("\\+?0*[1-9][0-9]{0,8}")) {
            throw new InvalidValueException(
                    "The binding key must be an integer greater than 0: " + binding.routingKey());
        }
        byDestination
                .computeIfAbsent(destination(binding), unused -> new ArrayList<>())
                .add(binding);
        buckets = 0;
    }

    @Override
    public void remove(Binding binding) {
        byDestination.computeIfPresent(
                destination(binding), (unused, same) -> same.remove(binding) && same.isEmpty() ? null : same);
        buckets = 0;
    }

    @Override
    public void match(Envelope envelope, List<Binding> matches) {
        if (buckets == 0) {
            byFirstBucket.clear();
            // As on RabbitMQ, only the first binding to a destination has weight.
            byDestination.values().forEach(same -> giveBuckets(same.get(0)));
        }
        Map.Entry<Long, Binding> chosen = byFirstBucket.floorEntry(bucketFor(hashedText(envelope)));
        if (chosen != null) {
            matches.add(chosen.getValue());
        }
    }

    private void giveBuckets(Binding binding) {
        byFirstBucket.put(buckets, binding);
        buckets += Long.parseLong(binding.routingKey());
    }

    private String hashedText(Envelope envelope) {
        if (header != null) {
            return String.valueOf(envelope.message().properties().header(header));
        }
        return String.valueOf(property != null ? envelope.message().properties().get(property) : envelope.keys());
    }

    /** Jump consistent hashing (Lamping and Veach): O(log buckets). */
    private long bucketFor(String text) {
        CRC32C hash = new CRC32C();
        hash.update(text.getBytes(UTF_8));
        SplittableRandom random = new SplittableRandom(hash.getValue());
        long bucket = 0;
        for (long jump = 0; jump < buckets; jump = (long) ((bucket + 1) / (1 - random.nextDouble()))) {
            bucket = jump;
        }
        return bucket;
    }

    private static String destination(Binding binding) {
        return binding.destinationType() + ":" + binding.destination();
    }
}
