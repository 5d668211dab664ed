package mqsh.server.amqp1;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FieldValues;
import mqsh.amqp1.FromSections;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.MessageSection;
import mqsh.amqp1.OutgoingSections;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.jspecify.annotations.Nullable;

/** The filters of a link from a stream: where it starts, and which messages it wants. */
final class StreamFilters {
    static final StreamFilters NONE = new StreamFilters(() -> 0);

    private static final int MAX_FIELDS = 16;
    private static final int ATTACH_SOURCE = 5;
    private static final int SOURCE_FILTER = 7;
    private static final Map<Long, String> BY_CODE = Map.of(
            0x120L, "amqp:sql-filter",
            0x173L, "amqp:properties-filter",
            0x174L, "amqp:application-properties-filter");

    private final FieldTable.Builder arguments = FieldTable.builder();
    private final Set<String> applied = new HashSet<>();
    private final Map<String, Encoded> properties = new HashMap<>();
    private final Map<String, Encoded> applicationProperties = new HashMap<>();

    private final LongSupplier clock;
    private @Nullable Predicate<MessageOutline> sql;

    private StreamFilters(LongSupplier clock) {
        this.clock = clock;
    }

    /** Reads the filters from the frame's bytes, because the decoded frame cannot tell a timestamp from an offset. */
    static StreamFilters of(Amqp1Frame attach, LongSupplier clock) {
        StreamFilters filters = new StreamFilters(clock);
        List<Encoded> source =
                Encoded.field(attach.fields(), ATTACH_SOURCE).described().elements();
        Encoded.field(source, SOURCE_FILTER).entries().forEach((name, filter) -> {
            boolean described = filter.isDescribed();
            if (filters.add(described ? kindOf(filter.descriptor()) : name, described ? filter.described() : filter)) {
                filters.applied.add(name);
            }
        });
        return filters;
    }

    FieldTable arguments() {
        return arguments.build();
    }

    /** The answer to an attach names the filters that are applied. */
    @Nullable
    Map<Symbol, Object> inEffect(@Nullable Map<Symbol, Object> asked) {
        if (asked == null) {
            return null;
        }
        Map<Symbol, Object> kept = new LinkedHashMap<>(asked);
        kept.keySet().removeIf(name -> !applied.contains(String.valueOf(name)));
        return kept;
    }

    boolean match(Message message) {
        if (sql == null && properties.isEmpty() && applicationProperties.isEmpty()) {
            return true;
        }
        KeptSections kept = KeptSections.of(message.properties());
        MessageOutline outline = kept == null ? converted(message.properties()) : kept.outline();
        if (sql != null && !sql.test(outline)) {
            return false;
        }
        for (Map.Entry<String, Encoded> wanted : properties.entrySet()) {
            if (!matches(wanted.getValue(), FromSections.field(outline, wanted.getKey()))) {
                return false;
            }
        }
        Map<String, Encoded> own =
                outline.get(MessageSection.APPLICATION_PROPERTIES).entries();
        return applicationProperties.entrySet().stream()
                .allMatch(wanted -> own.containsKey(wanted.getKey())
                        && matches(wanted.getValue(), own.getOrDefault(wanted.getKey(), Encoded.NULL)));
    }

    private static MessageOutline converted(MessageProperties properties) {
        byte[] sections = new OutgoingSections(properties, new byte[0], null, Mapping.BROKER)
                .payload()
                .toBytes();
        return MessageOutline.parse(
                MessageOutline.cut(sections, 0, sections.length, false).outline());
    }

    private static String kindOf(Encoded descriptor) {
        return descriptor.scalar() instanceof Number code
                ? BY_CODE.getOrDefault(code.longValue(), "")
                : String.valueOf(descriptor.text());
    }

    private boolean add(String kind, Encoded value) {
        switch (kind) {
            case "rabbitmq:stream-offset-spec" -> {
                if (value.code() == Encoded.TIMESTAMP && value.scalar() instanceof Long millis) {
                    arguments.put("x-stream-offset-millis", millis);
                } else {
                    arguments.put("x-stream-offset", FieldValues.toField(value));
                }
            }
            case "rabbitmq:stream-filter" -> arguments.put("x-stream-filter", FieldValues.toField(value));
            case "rabbitmq:stream-match-unfiltered" ->
                arguments.put("x-stream-match-unfiltered", FieldValues.toField(value));
            case "amqp:properties-filter" -> {
                return Mapping.PROPERTIES.containsAll(value.entries().keySet()) && addFields(value, properties);
            }
            case "amqp:application-properties-filter" -> {
                return addFields(value, applicationProperties);
            }
            case "amqp:sql-filter" -> sql = parseSql(String.valueOf(value.text()));
            default -> {
                return false;
            }
        }
        return true;
    }

    /**
     * A bad filter refuses the link. RabbitMQ only leaves it out of its answer, so a client can get unfiltered messages
     * unawares.
     */
    private Predicate<MessageOutline> parseSql(String text) {
        try {
            return SqlFilter.parse(text, clock);
        } catch (InvalidValueException e) {
            throw Amqp1Refusal.ofLink(AmqpError.INVALID_FIELD, "bad SQL filter: " + e.getMessage());
        }
    }

    private static boolean addFields(Encoded filter, Map<String, Encoded> fields) {
        Map<String, Encoded> given = filter.entries();
        boolean valid = fields.isEmpty() && !given.isEmpty() && given.size() <= MAX_FIELDS;
        if (valid) {
            // Copied, since the frame's bytes are reused.
            given.forEach((name, value) -> fields.put(name, value.copy()));
        }
        return valid;
    }

    private static boolean matches(Encoded wanted, Encoded value) {
        String pattern = wanted.text();
        String text = value.text();
        if (pattern != null && text != null) {
            if (pattern.startsWith("&p:")) {
                return text.startsWith(pattern.substring(3));
            }
            return pattern.startsWith("&s:")
                    ? text.endsWith(pattern.substring(3))
                    : text.equals(pattern.startsWith("&&") ? pattern.substring(1) : pattern);
        }
        if (wanted.scalar() instanceof Number a && value.scalar() instanceof Number b) {
            return a.longValue() == b.longValue() && a.doubleValue() == b.doubleValue();
        }
        return wanted.isNull()
                || wanted.equals(value)
                || (wanted.scalar() != null && Objects.equals(wanted.scalar(), value.scalar()))
                || (wanted.isBinary() && value.isBinary() && Arrays.equals(wanted.content(), value.content()));
    }
}
