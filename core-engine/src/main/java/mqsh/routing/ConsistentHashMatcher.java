package mqsh.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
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
    private final Map<String, List<Binding>> byDestination = new HashMap<>();
    private final WeightedLine<Binding> buckets = new WeightedLine<>();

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
        List<Binding> same = byDestination.computeIfAbsent(destination(binding), unused -> new ArrayList<>(1));
        same.add(binding);
        // As on RabbitMQ, only the first binding to a destination has weight.
        if (same.size() == 1) {
            giveBuckets(binding);
        }
    }

    @Override
    public void remove(Binding binding) {
        List<Binding> rest = byDestination.computeIfPresent(
                destination(binding), (unused, same) -> same.remove(binding) && same.isEmpty() ? null : same);
        if (buckets.remove(binding) && rest != null) {
            giveBuckets(rest.get(0));
        }
    }

    @Override
    public void match(Envelope envelope, List<Binding> matches) {
        Binding chosen = buckets.total() == 0 ? null : buckets.at(bucketFor(hashedText(envelope)));
        if (chosen != null) {
            matches.add(chosen);
        }
    }

    private void giveBuckets(Binding binding) {
        buckets.add(binding, Long.parseLong(binding.routingKey()));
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
        for (long jump = 0; jump < buckets.total(); jump = (long) ((bucket + 1) / (1 - random.nextDouble()))) {
            bucket = jump;
        }
        return bucket;
    }

    private static String destination(Binding binding) {
        return binding.destinationType() + ":" + binding.destination();
    }
}
