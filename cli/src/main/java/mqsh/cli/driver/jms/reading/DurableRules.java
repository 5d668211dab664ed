package mqsh.cli.driver.jms.reading;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.admin.DurableSubscriptions;
import mqsh.cli.driver.admin.TopicAdmin;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.driver.jms.vendor.Destinations.Subscription;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/**
 * The rules of {@code --durable}. JMS deletes a durable subscription, with its messages, when it is opened with another
 * topic, selector or noLocal. So an existing subscription is opened exactly as the broker defines it.
 */
final class DurableRules {
    /**
     * A subscription that exists.
     *
     * @param state null where the broker cannot count
     */
    private record Found(Subscription definition, TopicAdmin.@Nullable Subscriber state) {
        String client() {
            return definition.id().clientId();
        }

        String contents() {
            return state == null ? "messages" : Words.messages(state.messages());
        }
    }

    private final JmsReading reading;
    private final Destinations destinations;
    private final ReadRequest request;
    private final String name;
    private final Optional<String> client;
    private final @Nullable String selector;

    /** The command reads only what the subscription already holds, so it must neither create nor replace one. */
    private final boolean ofBacklog;

    private DurableRules(JmsReading reading, ReadRequest request, String name, @Nullable String selector) {
        this.reading = reading;
        this.destinations = reading.vendor().destinations();
        this.request = request;
        this.name = name;
        this.client = request.options().value(DriverOption.CLIENT_ID);
        this.selector = selector;
        this.ofBacklog =
                request.span() == ReadRequest.Span.BACKLOG || request.options().has(DriverOption.SCHEDULED);
    }

    /**
     * The subscription that the request names, with a definition that is safe to open. Null without {@code --durable}.
     */
    static @Nullable Subscription wanted(JmsReading reading, ReadRequest request, @Nullable String selector) {
        Optional<String> name = request.options().value(DriverOption.DURABLE);
        if (name.isEmpty() && request.options().has(DriverOption.CLIENT_ID)) {
            throw new UsageException(
                    "--client-id names the owner of a durable subscription, so it needs --durable NAME");
        }
        if (name.isEmpty()) {
            return null;
        }
        if (request.from().holdsMessages()) {
            throw new UsageException("--durable is for topics, and " + request.from()
                    + " keeps its messages anyway. Write topic://NAME");
        }
        return new DurableRules(reading, request, name.get(), selector).resolve();
    }

    private Subscription resolve() {
        Subscription asGiven = new Subscription(
                new DurableSubscriptions.Id(client.orElse(DurableSubscriptions.DEFAULT_CLIENT_ID), name),
                request.from().name(),
                selector,
                false,
                false);
        List<Found> listed;
        try {
            listed = listed();
        } catch (Failure cannotList) {
            return choose(destinations
                            .definedSubscriptions(reading.pool(), request.from().name())
                            .stream()
                            .map(defined -> new Found(defined, null))
                            .toList())
                    .map(found -> asDefined(found, asGiven))
                    .orElseGet(() -> withoutDefinition(asGiven, cannotList));
        }
        Optional<Found> found = choose(listed);
        if (found.isPresent()) {
            return asDefined(found.get(), asGiven);
        }
        requireMayCreate(listed);
        request.notices()
                .accept("creating the " + asGiven.id()
                        + ", which keeps the topic's messages until it is removed with mqsh topic unsubscribe");
        return asGiven;
    }

    /**
     * A subscription that a typing error creates is empty, so a check on it would pass, and it then fills the broker's store.
     * Without {@code --create}, only {@code subscribe} and a pull of a name that resembles no other may create one.
     */
    private void requireMayCreate(List<Found> listed) {
        String hint = nearMiss(listed);
        boolean unasked = request.span() == ReadRequest.Span.LISTEN
                || (request.span() == ReadRequest.Span.PULL && hint.isEmpty());
        if (ofBacklog || !(unasked || request.options().has(DriverOption.CREATE))) {
            throw new NotFoundException("no durable subscription '" + name + "'"
                            + client.map(id -> " of client '" + id + "'").orElse("") + " to " + request.from() + " on "
                            + reading.vendor().name())
                    .and(hint)
                    .and(ofBacklog ? "" : "To create it, add --create")
                    .and("To list them: mqsh topic show "
                            + Words.shellWord(request.from().name()));
        }
    }

    /** Suggests the subscription that differs from the wanted one by a typing error in its name, client id or topic. */
    private String nearMiss(List<Found> listed) {
        for (Found found : listed) {
            Subscription other = found.definition();
            if (isSameOrNear(name, other.id().name())
                    && isSameOrNear(request.from().name(), other.topic())
                    && client.map(id -> isSameOrNear(id, found.client())).orElse(true)) {
                return "Did you mean the " + other.id() + " to topic '" + other.topic() + "'?";
            }
        }
        return "";
    }

    private static boolean isSameOrNear(String typed, String known) {
        return typed.equals(known) || Suggestions.closest(typed, List.of(known)).isPresent();
    }

    private List<Found> listed() {
        List<Found> all = new ArrayList<>();
        reading.broker()
                .require(TopicAdmin.class, "list subscriptions")
                .topics()
                .forEach((topic, subscribers) -> subscribers.stream()
                        .filter(TopicAdmin.Subscriber::durable)
                        .map(state -> new Found(
                                new Subscription(
                                        new DurableSubscriptions.Id(
                                                requireNonNullElse(state.clientId(), ""), state.name()),
                                        topic,
                                        state.selector(),
                                        false,
                                        true),
                                state))
                        .forEach(all::add));
        return all;
    }

    /** Without {@code --client-id}, mqsh's own subscription is preferred, and {@code subscribe} uses no other. */
    private Optional<Found> choose(List<Found> all) {
        // Artemis escapes the dots in the name of a subscription that has no client id.
        List<Found> named = all.stream()
                .filter(found -> found.definition().id().name().equals(name)
                        || found.definition().id().name().equals(name.replace(".", "\\.")))
                .toList();
        Optional<Found> own = named.stream()
                .filter(found -> found.client().equals(client.orElse(DurableSubscriptions.DEFAULT_CLIENT_ID)))
                .findFirst();
        if (client.isPresent() || request.span() == ReadRequest.Span.LISTEN) {
            return own;
        }
        List<Found> onTopic = named.stream().filter(this::isOnTopic).toList();
        if (onTopic.isEmpty() || own.filter(this::isOnTopic).isPresent()) {
            return ofBacklog ? own.or(() -> named.stream().findFirst()) : own;
        }
        if (onTopic.size() > 1) {
            throw new UsageException(
                    "several clients have a durable subscription '" + name + "' to " + request.from() + ": "
                            + onTopic.stream()
                                    .map(found -> Words.shellWord(found.client()))
                                    .sorted()
                                    .collect(Collectors.joining(", "))
                            + ". Choose one with --client-id");
        }
        if (request.mode().takes()) {
            request.notices()
                    .accept("taking from the " + onTopic.get(0).definition().id());
        }
        return Optional.of(onTopic.get(0));
    }

    private boolean isOnTopic(Found found) {
        return found.definition().topic().equals(request.from().name());
    }

    private Subscription asDefined(Found found, Subscription asGiven) {
        Subscription known = found.definition();
        if (isOnTopic(found)
                && (selector == null || destinations.asStored(selector).equals(known.selector()))) {
            return destinations.subscriptionsAreQueues() || found.state() == null
                    ? known
                    : withNoLocal(found, found.state());
        }
        // A subscription is replaced only if both its name and its client id are those that the user gave.
        boolean replaceable = !ofBacklog
                && request.span() != ReadRequest.Span.WATCH
                && known.id().equals(asGiven.id());
        if (replaceable && request.force()) {
            return asGiven;
        }
        throw new RefusedException("the " + known.id() + " is on topic '" + known.topic() + "' with "
                + (known.selector() == null ? "no selector" : "the selector \"" + known.selector() + "\"")
                + ", and opening it otherwise would drop its " + found.contents()
                + (replaceable
                        ? ". Name that topic and leave out --selector, choose another name, or add --force"
                        : ". Name that topic, leave out --selector, and filter with --where"));
    }

    /** Adds the subscription's noLocal setting, which a listing lacks. mqsh's own subscriptions never set it. */
    private Subscription withNoLocal(Found found, TopicAdmin.Subscriber state) {
        Subscription listed = found.definition();
        if (found.client().equals(DurableSubscriptions.DEFAULT_CLIENT_ID)) {
            return listed;
        }
        if (state.active()) {
            throw new RefusedException("the " + listed.id() + " is in use, and "
                    + reading.vendor().name() + " gives it to one connection at a time. Stop its application first");
        }
        for (Subscription defined :
                destinations.definedSubscriptions(reading.pool(), request.from().name())) {
            if (defined.id().equals(listed.id()) && defined.topic().equals(listed.topic())) {
                return defined;
            }
        }
        if (!request.force() && state.messages() > 0) {
            throw new RefusedException("if the " + listed.id() + " was made with noLocal, which "
                    + reading.vendor().name() + " does not show, opening it would drop its " + found.contents()
                    + ". If it was not, add --force");
        }
        return listed;
    }

    private Subscription withoutDefinition(Subscription asGiven, Failure cannotList) {
        if (request.force() && (request.mode().takes() || destinations.subscriptionsAreQueues())) {
            return asGiven;
        }
        // An unreachable broker must be reported as unreachable, because a subscriber then reconnects.
        throw (cannotList instanceof UnsupportedException && request.mode().takes()
                        ? new RefusedException(cannotList.getMessage())
                        : cannotList)
                .and("So mqsh cannot tell whether the " + asGiven.id()
                        + " exists with this topic and selector. If not, reading it would create it, or replace it and drop its messages"
                        + (request.mode().takes() ? ". To go ahead, add --force" : ""));
    }
}
