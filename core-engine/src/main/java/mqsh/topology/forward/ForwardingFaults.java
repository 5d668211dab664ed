package mqsh.topology.forward;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Parameter;

/** What keeps a shovel or an upstream from carrying every message. */
public final class ForwardingFaults {
    private static final Pattern USER_ALONE = Pattern.compile("://[^:/@]+@[^/]");

    private static final Set<String> NUMBERS =
            Set.of("reconnect-delay", "prefetch-count", "src-prefetch-count", "max-hops", "expires", "message-ttl");

    private ForwardingFaults() {}

    /**
     * The settings of a shovel or an upstream that every RabbitMQ refuses. Which other keys it takes depends on the
     * version and the protocol.
     */
    public static List<String> refusals(Parameter parameter) {
        if (!parameter.isShovel() && !parameter.isUpstream()) {
            return List.of();
        }
        if (!(parameter.value() instanceof FieldTable settings)) {
            return List.of("the value is not an object");
        }
        List<String> refusals = new ArrayList<>();
        for (String key : parameter.isShovel() ? List.of("src-uri", "dest-uri") : List.of("uri")) {
            FieldValue value = settings.get(key);
            List<FieldValue> uris = value instanceof FieldValue.Array list
                    ? list.values()
                    : Stream.ofNullable(value).toList();
            if (value == null || !uris.stream().allMatch(uri -> uri.toString().matches("(?is)amqps?://.*"))) {
                refusals.add(key + (value == null ? " is missing" : " is not an amqp:// or amqps:// URI"));
            }
        }
        if (parameter.isShovel() && ends(settings, "src-") != 1) {
            refusals.add("it needs exactly one of src-queue, src-exchange and src-address");
        }
        if (parameter.isShovel() && ends(settings, "dest-") > 1) {
            refusals.add("it may have only one of dest-queue, dest-exchange and dest-address");
        }
        settings.entries().forEach((key, value) -> {
            if (key.equals("ack-mode")
                    && !List.of("on-confirm", "on-publish", "no-ack").contains(value.toString())) {
                refusals.add("ack-mode must be on-confirm, on-publish or no-ack");
            } else if (NUMBERS.contains(key) && value instanceof FieldValue.Text) {
                refusals.add(key + " is not a number");
            }
        });
        return refusals;
    }

    private static long ends(FieldTable shovel, String side) {
        return Stream.of("queue", "exchange", "address")
                .filter(end -> shovel.get(side + end) != null)
                .count();
    }

    /**
     * How a shovel or an upstream loses messages or loops for ever. Each text continues a sentence that begins with its
     * name.
     */
    public static List<String> of(Parameter parameter, Set<String> own) {
        List<String> faults = new ArrayList<>();
        if (!(parameter.value() instanceof FieldTable settings) || !(parameter.isShovel() || parameter.isUpstream())) {
            return faults;
        }
        String mode = settings.text("ack-mode");
        if ("no-ack".equals(mode) || "on-publish".equals(mode)) {
            faults.add("has the ack-mode " + mode + ", so a failure loses the messages on their way");
        }
        Forwarding shovel = Forwarding.ofShovel(parameter.name(), settings, own);
        if (parameter.isShovel()
                && !shovel.from().isExchange()
                && shovel.from().isReadable()
                && shovel.from().equals(shovel.to())) {
            faults.add("moves a queue into itself, without end");
        }
        return faults;
    }

    /**
     * A shovel or link that reads an exchange keeps its backlog in a queue of its own. The broker deletes that queue
     * when the shovel or link is stopped or changed.
     */
    public static boolean keepsOwnQueue(Parameter parameter, Supplier<FederatedEntities> federated) {
        if (!(parameter.value() instanceof FieldTable settings)) {
            return false;
        }
        return parameter.isShovel()
                ? Forwarding.ofShovel(parameter.name(), settings, Set.of())
                        .from()
                        .isExchange()
                : parameter.isUpstream()
                        && !"never".equals(settings.text("resource-cleanup-mode"))
                        && federated.get().links(Set.of()).stream()
                                .anyMatch(link -> link.name().equals(parameter.name())
                                        && link.from().isExchange());
    }

    /** Whether a URI names a user and a host but no password, as in an export without secrets. */
    public static boolean lacksPassword(FieldValue value) {
        return value instanceof FieldTable settings
                && settings.entries().entrySet().stream()
                        .filter(field -> field.getKey().endsWith("uri"))
                        .map(field -> field.getValue().toString())
                        .anyMatch(uri -> USER_ALONE.matcher(uri).find()
                                && !uri.toLowerCase(Locale.ROOT).contains("auth_mechanism=external"));
    }
}
