package mqsh.topology.forward;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Parameter;

/** What keeps a shovel or an upstream from carrying every message. */
public final class ForwardingFaults {
    private static final Pattern USER_ALONE = Pattern.compile("://[^:/@]+@[^/]");

    private ForwardingFaults() {}

    /** Ways in which it loses messages or never ends, each as the end of a sentence about it. */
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
        if (parameter.isShovel() && !shovel.from().isExchange() && shovel.from().equals(shovel.to())) {
            faults.add("moves a queue into itself, without end");
        }
        return faults;
    }

    /** One that reads an exchange has its backlog in a queue of its own, which the broker deletes when it stops or is changed. */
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
