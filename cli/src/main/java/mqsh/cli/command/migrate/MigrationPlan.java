package mqsh.cli.command.migrate;

import static mqsh.cli.driver.management.ManagementApi.path;

import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.rabbitmq.ApiInspector.QueueFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.support.Words;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;
import mqsh.model.version.Refusal;
import mqsh.routing.ExchangeType;

/** Decides what the new queue and the holding queues are, and refuses before anything is changed. */
final class MigrationPlan {
    private static final String TYPE = QueueArgument.QUEUE_TYPE.argument();
    private static final String NOT_TEXT = "Not UTF-8, base64 is: ";

    /** Publishing does not reset a queue's {@code x-expires} timer, so that must outlast a slow migration. */
    private static final long LEAST_LEASE_MILLIS = 30_000;

    private static final long SLOW_MOVE_MILLIS = 2;

    private final VhostView view;
    private final Policies policies;
    private final QueueDefinition old;
    private final QueueDefinition wanted;
    private final String queue;

    MigrationPlan(VhostView view, QueueDefinition old, QueueDefinition wanted) {
        this.view = view;
        this.policies = view.policies();
        this.old = old;
        this.wanted = wanted;
        this.queue = "queue '" + old.name() + "'";
    }

    /**
     * The definition with the changes applied. It always states the type, or the virtual host's default would apply.
     * Only a classic queue can be transient.
     */
    static QueueDefinition changed(QueueDefinition queue, FieldTable given, List<String> without) {
        FieldTable.Builder arguments = queue.arguments().toBuilder();
        without.forEach(name -> arguments.put(name, (FieldValue) null));
        QueueDefinition changed = queue.withArguments(arguments.putAll(given).build());
        return new QueueDefinition(
                queue.name(),
                queue.durable() || !changed.type().equals("classic"),
                queue.exclusive(),
                queue.autoDelete(),
                changed.arguments().with(TYPE, FieldValue.of(changed.type())));
    }

    HoldingQueues check(QueueAdmin.Depth depth) {
        requireMovable(depth);
        requireArguments();
        requireRoom(depth.messages());
        view.bindings(old.name(), old.name()).forEach(bound -> requireMovable(bound.binding()));
        return new HoldingQueues(wanted, holdingArguments());
    }

    /** Says which policy would start or stop applying because of the new type. Empty if the same one applies. */
    String policyChange() {
        Policy before = policies.policyFor(old);
        Policy after = policies.policyFor(wanted);
        if (Objects.equals(before, after)) {
            return "";
        }
        return (before == null
                        ? ""
                        : "policy '" + before.name() + "' will no longer apply to " + queue
                                + (after == null ? "" : ", and "))
                + (after == null
                        ? ""
                        : "policy '" + after.name() + "' will apply" + (before == null ? " to " + queue : ""));
    }

    private void requireMovable(QueueAdmin.Depth depth) {
        if (old.isStream()) {
            throw new UnsupportedException("messages cannot be removed from " + queue
                    + ", which is a stream. Create another queue, and copy them");
        }
        if (depth.certainty() == QueueAdmin.Certainty.UNANSWERED) {
            throw new UnreachableException(queue + " does not answer: its leader is slow or away. Try again");
        }
        if (depth.consumers() > 0) {
            throw new RefusedException(queue + " has " + Words.count(depth.consumers(), "consumer")
                    + ". Stop them first. To see who: mqsh consumer list --queue " + Words.shellWord(old.name()));
        }
        long held = old.isQuorum() ? depth.parked() : depth.unacknowledged().orElse(0);
        if (held > 0) {
            throw new RefusedException(queue + " has " + Words.messages(held) + " out of reach, "
                    + (old.isQuorum()
                            ? "kept back for a retry or as dead letters"
                            : "which a client holds unacknowledged"));
        }
    }

    private void requireArguments() {
        for (QueueArgument argument : QueueArgument.values()) {
            Refusal refusal = argument.refusalOn(wanted);
            if (refusal != null && refusal.holdsOn(view.server().refusingAs())) {
                throw lacks(argument, refusal.problem());
            }
        }
        // RabbitMQ accepts this value on a quorum queue, and then drops the oldest messages instead.
        if (wanted.isQuorum()
                && "reject-publish-dlx".equals(wanted.arguments().text(QueueArgument.OVERFLOW.argument()))) {
            throw lacks(QueueArgument.OVERFLOW, "a quorum queue has no reject-publish-dlx");
        }
        if (wanted.autoDelete() && !wanted.type().equals("classic")) {
            throw new RefusedException(queue + " is auto-delete, which a " + wanted.type() + " queue cannot be");
        }
    }

    private Failure lacks(QueueArgument argument, String problem) {
        String name = argument.argument();
        return new RefusedException("the new " + queue + " cannot have " + name + ": " + problem)
                .and(
                        old.arguments().get(name) == null || argument == QueueArgument.QUEUE_TYPE
                                ? ""
                                : "To leave it out, add --without " + name);
    }

    private void requireRoom(long messages) {
        if (messages == 0) {
            return;
        }
        QueueFacts facts = view.facts(wanted, policies);
        long most = facts.lowest(QueueSettings::maxLength);
        long mostBytes = facts.lowest(QueueSettings::maxLengthBytes);
        String lack = "";
        if (most < messages) {
            lack = "would hold at most " + Words.messages(most) + ", and " + messages + " wait";
        } else if (facts.lowest(QueueSettings::messageTtlMillis) == 0) {
            lack = "would have a message TTL of 0, and drop the " + Words.messages(messages) + " in it";
        } else if (facts.lowest(QueueSettings::expiresMillis) < LEAST_LEASE_MILLIS + messages * SLOW_MOVE_MILLIS) {
            lack = "could expire before its " + Words.messages(messages) + " are back in it";
        } else if (mostBytes != QueueSettings.UNLIMITED && waitingBytes() > mostBytes) {
            lack = "would hold at most " + mostBytes + " bytes, and more wait";
        }
        if (!lack.isEmpty()) {
            throw new RefusedException(
                    "the new " + queue + " " + lack + ". Raise the limit, or take messages out first");
        }
    }

    /** The byte count comes from statistics, which lag. If it is too low, the move itself stops at the limit. */
    private long waitingBytes() {
        return view.api()
                .get(path("queues", view.api().vhost(), old.name()))
                .path("message_bytes")
                .asLong();
    }

    private void requireMovable(Binding binding) {
        ExchangeDefinition source =
                view.exchange(binding.source()).orElse(ExchangeDefinition.durable(binding.source(), "direct"));
        if (ExchangeType.of(source)
                .filter(type -> type != ExchangeType.CONSISTENT_HASH)
                .isEmpty()) {
            throw new RefusedException(
                    queue + " is bound to exchange '" + source.name() + "' of type " + source.type()
                            + ", where a second binding could take other queues' messages. Unbind it first, and bind it again afterwards");
        }
        if ((binding.routingKey() + binding.arguments()).contains(NOT_TEXT)) {
            throw new RefusedException(
                    "a binding of " + queue + " to exchange '" + source.name()
                            + "' holds bytes that the management API cannot show. Unbind it first, and bind it again afterwards");
        }
    }

    /**
     * The holding queues are quorum queues unless the old and the new queue are both classic, or a policy would limit
     * quorum queues.
     */
    private FieldTable holdingArguments() {
        String obstacle = "";
        for (String type : old.isQuorum() || !wanted.type().equals("classic")
                ? List.of("quorum", "classic")
                : List.of("classic")) {
            HoldingQueues holding = new HoldingQueues(wanted, holdingArguments(type));
            obstacle = Stream.of(holding.backlog(), holding.arrivals())
                    .map(this::limitOn)
                    .filter(limit -> !limit.isEmpty())
                    .findFirst()
                    .orElse("");
            if (obstacle.isEmpty()) {
                return holding.arguments();
            }
        }
        throw new RefusedException(obstacle);
    }

    /**
     * Copies the dead-letter settings, so a message whose own TTL ends in a holding queue goes where it would have
     * gone.
     */
    private FieldTable holdingArguments(String type) {
        QueueSettings settings = view.facts(old, policies).candidates().get(0);
        FieldTable.Builder arguments = FieldTable.builder().put(TYPE, type);
        if (settings.deadLetterExchange() != null) {
            arguments
                    .put(QueueArgument.DEAD_LETTER_EXCHANGE.argument(), settings.deadLetterExchange())
                    .put(QueueArgument.DEAD_LETTER_ROUTING_KEY.argument(), settings.deadLetterRoutingKey());
        }
        if (type.equals("quorum") && view.server().isAtLeast(RabbitMqVersion.V4_0)) {
            arguments.put(QueueArgument.DELIVERY_LIMIT.argument(), -1);
        }
        return arguments.build();
    }

    private String limitOn(QueueDefinition holding) {
        QueueFacts facts = view.facts(holding, policies);
        List<ToLongFunction<QueueSettings>> limits = List.of(
                QueueSettings::messageTtlMillis,
                QueueSettings::expiresMillis,
                QueueSettings::maxLength,
                QueueSettings::maxLengthBytes,
                QueueSettings::deliveryLimit);
        if (limits.stream().allMatch(limit -> facts.lowest(limit) == QueueSettings.UNLIMITED)) {
            return "";
        }
        String culprits = Stream.concat(
                        policies.bestFor(holding, false).stream().map(policy -> "policy '" + policy.name() + "'"),
                        policies.bestFor(holding, true).stream()
                                .map(policy -> "operator policy '" + policy.name() + "'"))
                .collect(Collectors.joining(" or "));
        return (culprits.isEmpty() ? "a policy" : culprits) + " would limit the holding queue '" + holding.name()
                + "', which could then drop messages. Narrow its pattern, or outrank it for now:"
                + " mqsh policy set mqsh-migrate '[.]mqsh-' overflow=reject-publish --priority 1000";
    }
}
