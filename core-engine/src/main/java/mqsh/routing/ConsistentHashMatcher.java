package mqsh.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.Property;
import mqsh.model.entity.Binding;
import org.jspecify.annotations.Nullable;

/**
 * Sends each message to one destination, in proportion to the weight in its binding key. Equal keys go to the same
 * destination, and a new binding moves keys only to itself. The hash is RabbitMQ's, so it picks the same queue.
 */
final class ConsistentHashMatcher implements BindingMatcher {
    private static final List<Property> HASHABLE =
            List.of(Property.MESSAGE_ID, Property.CORRELATION_ID, Property.TIMESTAMP);

    private static final int MAX_WEIGHT = 10_000;

    private final @Nullable String header;
    private final @Nullable Property property;
    private final Map<String, List<Binding>> byDestination = new HashMap<>();
    private final WeightedSlots<Binding> buckets = new WeightedSlots<>();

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
        if (Long.parseLong(binding.routingKey()) > MAX_WEIGHT) {
            throw new InvalidValueException("The binding key must not exceed " + MAX_WEIGHT);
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
        Binding chosen =
                buckets.total() == 0 ? null : buckets.at(ErlangHash.bucket(key(envelope.message()), buckets.total()));
        if (chosen != null) {
            matches.add(chosen);
        }
    }

    private void giveBuckets(Binding binding) {
        buckets.add(binding, Long.parseLong(binding.routingKey()));
    }

    private long key(Message message) {
        if (header == null && property == null) {
            return ErlangHash.ofBinary(message.routingKey().getBytes(UTF_8));
        }
        FieldValue value = property != null
                ? message.properties().get(property)
                : message.properties().header(Objects.requireNonNull(header));
        if (value == null || value == FieldValue.None.VOID) {
            return ErlangHash.UNDEFINED;
        }
        if (value instanceof FieldValue.Integral number) {
            return number.value();
        }
        if (value instanceof FieldValue.Bool flag) {
            return flag.value() ? ErlangHash.TRUE : ErlangHash.FALSE;
        }
        if (value instanceof FieldValue.Timestamp time) {
            return property == null
                    ? time.epochSeconds() * 1000
                    : ErlangHash.ofBinary(Long.toString(time.epochSeconds()).getBytes(UTF_8));
        }
        return ErlangHash.ofBinary(
                value instanceof FieldValue.Binary binary
                        ? binary.bytes()
                        : value.toString().getBytes(UTF_8));
    }

    private static String destination(Binding binding) {
        return binding.destinationType() + ":" + binding.destination();
    }
}
