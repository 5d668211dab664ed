package mqsh.cli.driver.amqp1;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.SelectorText;
import mqsh.cli.driver.admin.DurableSubscriptions;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;

/**
 * Durable subscriptions on Artemis, where each is a queue of the topic's address that is named {@code CLIENT.NAME}. mqsh
 * reads that queue by its name, because attaching a durable link with another topic or selector would replace the queue.
 */
record ArtemisSubscriptions(ArtemisManagement management, String broker) implements DurableSubscriptions {

    /** Such names mean something to a consumer, and nothing to the broker's management. */
    static boolean namesJmsHeader(String selector) {
        return selector.replaceAll("'[^']*'", "").contains("JMS");
    }

    /** Finds the subscription, or creates it for a command that waits for new messages. */
    ArtemisQueue open(ReadRequest request, String name) {
        Optional<String> client = request.options().value(DriverOption.CLIENT_ID);
        Id own = new Id(client.orElse(DEFAULT_CLIENT_ID), name);
        Optional<ArtemisQueue> found = find(own);
        if (found.isPresent() && !found.get().address().equals(request.from().name())) {
            throw new RefusedException("the " + own + " is on topic '"
                    + found.get().address() + "'. Name that topic, or choose another name");
        } else if (found.isPresent()) {
            return found.get();
        }
        List<ArtemisQueue> onTopic = management.queuesOf(request.from().name()).stream()
                .filter(ArtemisSubscriptions::isSubscription)
                .toList();
        boolean listens = request.span() == ReadRequest.Span.LISTEN;
        // A listener never takes over an application's subscription unless --client-id names it.
        List<ArtemisQueue> others = client.isPresent() || listens
                ? List.of()
                : onTopic.stream().filter(queue -> hasName(queue, name)).toList();
        if (others.size() > 1) {
            throw new UsageException("several clients have a durable subscription '" + name + "' to " + request.from()
                    + ": "
                    + String.join(", ", others.stream().map(ArtemisQueue::name).toList())
                    + ". Choose one with --client-id");
        } else if (others.size() == 1) {
            request.notices()
                    .accept("reading the subscription's queue '" + others.get(0).name() + "'");
            return others.get(0);
        }
        Optional<String> near = Suggestions.closest(
                name,
                onTopic.stream()
                        .map(queue -> queue.name().substring(queue.name().lastIndexOf('.') + 1))
                        .toList());
        if (!listens && (request.span() != ReadRequest.Span.PULL || near.isPresent())) {
            throw missing(own)
                    .and(near.map(other -> "Did you mean '" + other + "'?").orElse(""))
                    .and("To create it, use subscribe");
        }
        return create(own, request);
    }

    @Override
    public void unsubscribe(Id subscription) {
        ArtemisQueue queue = find(subscription).orElseThrow(() -> missing(subscription));
        if (queue.consumers() > 0) {
            throw new RefusedException("the " + subscription + " is in use. Stop its subscriber first");
        }
        management.destroy(queue.name());
    }

    private ArtemisQueue create(Id id, ReadRequest request) {
        String selector = SelectorText.given(request);
        if (selector != null && namesJmsHeader(selector)) {
            throw new UsageException(
                    "over AMQP 1.0, a new subscription's selector cannot name JMS headers. Use Artemis's names, such as AMQPriority, or artemis://");
        }
        ObjectNode queue = Json.object()
                .put("name", escaped(id.clientId()) + "." + escaped(id.name()))
                .put("address", request.from().name())
                .put("routing-type", "MULTICAST")
                .put("durable", true)
                .put("auto-create-address", true);
        if (selector != null) {
            queue.put("filter-string", selector);
        }
        management.operations().call("broker", "createQueue", queue.toString());
        request.notices()
                .accept("created the " + id
                        + ", which keeps the topic's messages until it is removed with mqsh topic unsubscribe");
        return find(id).orElseThrow(() -> missing(id));
    }

    /** JMS clients escape the dots in both parts of the name, and AMQP clients by default do not. */
    private Optional<ArtemisQueue> find(Id id) {
        return management
                .queue(escaped(id.clientId()) + "." + escaped(id.name()))
                .or(() -> management.queue(id.clientId() + "." + id.name()))
                .filter(ArtemisSubscriptions::isSubscription);
    }

    private static boolean isSubscription(ArtemisQueue queue) {
        return queue.is(ArtemisQueue.Trait.MULTICAST) && !queue.is(ArtemisQueue.Trait.TEMPORARY);
    }

    /** A shared subscription has no client id, and over AMQP has the suffix {@code :global}. */
    private static boolean hasName(ArtemisQueue queue, String name) {
        String whole = "." + queue.name().replaceFirst(":global$", "");
        return whole.endsWith("." + name) || whole.endsWith("." + escaped(name));
    }

    private static String escaped(String part) {
        return part.replace("\\", "\\\\").replace(".", "\\.");
    }

    private NotFoundException missing(Id id) {
        return new NotFoundException("no " + id + " on " + broker);
    }
}
