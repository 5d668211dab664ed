package mqsh.routing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Binding;

/**
 * Why a message does not follow a binding. It only explains: whether a message follows one is the router's decision.
 *
 * @param distance orders bindings by how little would have to change; 10 is about one wholly different word or header
 */
public record Mismatch(int distance, String reason) {
    static final int UNRELATED = 10;

    /** For a binding that the router did not follow, from an exchange of this type. */
    public static Mismatch of(ExchangeType type, Binding binding, Envelope envelope) {
        return switch (type) {
            case DIRECT, TOPIC ->
                envelope.keys().stream()
                        .map(key -> new KeyAlignment(binding.routingKey(), key, type == ExchangeType.TOPIC).mismatch())
                        .min(Comparator.comparingInt(Mismatch::distance))
                        .orElseThrow();
            case HEADERS ->
                ofHeaders(
                        HeaderRule.of(binding), envelope.message().properties().headers());
            default -> new Mismatch(UNRELATED, "the exchange chose another binding");
        };
    }

    private static Mismatch ofHeaders(HeaderRule rule, FieldTable headers) {
        if (rule.conditions().isEmpty()) {
            return new Mismatch(UNRELATED, "it asks for any of no headers, so nothing matches it");
        }
        List<String> reasons = new ArrayList<>();
        int distance = rule.all() ? 0 : UNRELATED;
        for (HeaderRule.Condition condition : rule.conditions()) {
            if (!condition.holdsFor(headers)) {
                Mismatch failed = ofCondition(condition, headers);
                reasons.add(failed.reason());
                distance = rule.all() ? distance + failed.distance() : Math.min(distance, failed.distance());
            }
        }
        return new Mismatch(distance, String.join("; ", reasons));
    }

    private static Mismatch ofCondition(HeaderRule.Condition condition, FieldTable headers) {
        String header = "header '" + condition.name() + "'";
        FieldValue wanted = condition.value();
        FieldValue actual = headers.get(condition.name());
        if (actual == null) {
            return headers.entries().keySet().stream()
                    .filter(condition.name()::equalsIgnoreCase)
                    .findFirst()
                    .map(other ->
                            new Mismatch(1, header + " is missing (the message has '" + other + "'; case counts)"))
                    .orElse(new Mismatch(UNRELATED, header + " is missing"));
        }
        if (actual.canonical().type() != wanted.type()) {
            return new Mismatch(
                    actual.toString().equals(wanted.toString()) ? 1 : UNRELATED - 1,
                    header + " is " + typed(actual) + ", not " + typed(wanted));
        }
        return new Mismatch(
                Math.min(UNRELATED - 1, KeyAlignment.distance(wanted.toString(), actual.toString())),
                header + " is '" + actual + "', not '" + wanted + "'");
    }

    private static String typed(FieldValue value) {
        return "the " + value.type().label() + " '" + value + "'";
    }
}
