package mqsh.topology;

import java.util.List;
import java.util.StringJoiner;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.entity.Binding;
import mqsh.routing.ExchangeType;
import mqsh.routing.HeaderRule;
import org.jspecify.annotations.Nullable;

/** The key and headers of a made-up message, for asking the router what becomes of messages like it. */
public record SampleMessage(String key, FieldTable headers) {
    /** The word that replaces a wildcard in a key. */
    public static final String ANY_WORD = "x";

    private static final byte[] NO_BODY = {};

    public static SampleMessage ofKey(String key) {
        return new SampleMessage(key, FieldTable.EMPTY);
    }

    /** Whether it is the binding that every queue has to the default exchange, which listings show. */
    public static boolean isImplicit(Binding binding) {
        return binding.source().isEmpty()
                && !binding.toExchange()
                && binding.routingKey().equals(binding.destination());
    }

    /**
     * Messages that match a valid binding. For a {@code #} there are several, with none, one and two words in its
     * place.
     */
    public static List<SampleMessage> following(Binding binding, @Nullable ExchangeType type) {
        if (type == ExchangeType.HEADERS) {
            HeaderRule rule = HeaderRule.of(binding);
            return rule.all()
                    ? List.of(meeting(rule.conditions()))
                    : rule.conditions().stream()
                            .map(condition -> meeting(List.of(condition)))
                            .toList();
        }
        String key = binding.routingKey();
        if (type == ExchangeType.TOPIC && TopologyPhrases.hasWildcardWord(key)) {
            return key.indexOf('#') < 0
                    ? List.of(expand(key, 0))
                    : List.of(expand(key, 1), expand(key, 0), expand(key, 2));
        }
        return List.of(ofKey(ExchangeType.comparesKeys(type) ? key : ANY_WORD));
    }

    public Envelope envelope(String exchange) {
        MessageProperties properties = MessageProperties.NONE;
        try {
            properties = headers.isEmpty() ? properties : properties.with(Property.HEADERS, headers);
        } catch (InvalidValueException noMessageCanCarryThem) {
            // No message can have these headers, so route one without them.
        }
        return new Envelope(new Message(exchange, key, properties, NO_BODY), List.of());
    }

    private static SampleMessage meeting(List<HeaderRule.Condition> conditions) {
        FieldTable.Builder headers = FieldTable.builder();
        conditions.forEach(condition -> headers.put(
                condition.name(),
                condition.value() == FieldValue.None.VOID ? FieldValue.of(ANY_WORD) : condition.value()));
        return new SampleMessage("", headers.build());
    }

    private static SampleMessage expand(String pattern, int wordsForHash) {
        StringJoiner key = new StringJoiner(".");
        for (String word : pattern.split("\\.", -1)) {
            boolean wild = word.equals("*") || word.equals("#");
            for (int i = word.equals("#") ? wordsForHash : 1; i > 0; i--) {
                key.add(wild ? ANY_WORD : word);
            }
        }
        return ofKey(key.toString());
    }
}
