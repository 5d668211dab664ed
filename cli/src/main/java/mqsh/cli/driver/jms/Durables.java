package mqsh.cli.driver.jms;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DurableSubscriptions;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.TopicAdmin;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/**
 * The rules of {@code --durable}. JMS deletes a durable subscription, with its messages, when it is opened with another
 * topic, selector or noLocal.
 */
final class Durables {
    private final Vendor vendor;
    private final ReadRequest request;
    private final DurableSubscriptions.Id id;

    /** Such a read is of what the subscription holds, so it neither makes nor changes one. */
    private final boolean ofBacklog;

    private Durables(Vendor vendor, ReadRequest request, DurableSubscriptions.Id id) {
        this.vendor = vendor;
        this.request = request;
        this.id = id;
        this.ofBacklog = request.span() == ReadRequest.Span.BACKLOG;
    }

    /** The subscription that the request names, if any, as it can be opened without harm. */
    static Destinations.@Nullable Subscription wanted(
            Broker broker, Vendor vendor, ReadRequest request, @Nullable String selector) {
        Optional<String> name = request.options().value(DriverOption.DURABLE);
        Optional<String> client = request.options().value(DriverOption.CLIENT_ID);
        if (name.isEmpty() && client.isPresent()) {
            throw Failure.usage("--client-id names the owner of a durable subscription, so it needs --durable NAME");
        }
        if (name.isEmpty()) {
            return null;
        }
        if (request.from().holdsMessages()) {
            throw Failure.usage("--durable is for topics, and " + request.from()
                    + " keeps its messages anyway. Write topic://NAME");
        }
        DurableSubscriptions.Id id =
                new DurableSubscriptions.Id(client.orElse(DurableSubscriptions.DEFAULT_CLIENT_ID), name.get());
        return new Destinations.Subscription(id, new Durables(vendor, request, id).harmlessSelector(broker, selector));
    }

    private @Nullable String harmlessSelector(Broker broker, @Nullable String selector) {
        if (request.force() && !ofBacklog) {
            return selector;
        }
        Map<String, List<TopicAdmin.Subscriber>> topics;
        try {
            topics = broker.require(TopicAdmin.class, "list subscriptions").topics();
        } catch (Failure failure) {
            if (request.force()) {
                return selector;
            }
            // A broker that is down must stay exit 5, on which a subscriber waits for it.
            throw (failure.is(ExitCode.UNSUPPORTED) ? Failure.refused(failure.getMessage()) : failure)
                    .and(
                            "So mqsh cannot tell whether the " + id
                                    + " exists with another topic or selector, in which case it would lose its messages. If it does not, add --force");
        }
        for (Map.Entry<String, List<TopicAdmin.Subscriber>> topic : topics.entrySet()) {
            for (TopicAdmin.Subscriber known : topic.getValue()) {
                if (known.is(id)) {
                    requireAlike(known, topic.getKey(), selector);
                    return selector == null ? known.selector() : selector;
                }
            }
        }
        if (ofBacklog) {
            throw Failure.notFound("no " + id + " on " + vendor.name() + ". To list them: mqsh topic show "
                    + Words.shellWord(request.from().name()));
        }
        return selector;
    }

    private void requireAlike(TopicAdmin.Subscriber known, String topic, @Nullable String selector) {
        boolean sameSelector = selector == null
                ? ofBacklog || known.selector() == null
                : vendor.destinations().asStored(selector).equals(known.selector());
        if (!topic.equals(request.from().name()) || !sameSelector) {
            throw Failure.refused("the " + id + " is on topic '" + topic + "' with "
                    + (known.selector() == null ? "no selector" : "the selector \"" + known.selector() + "\"")
                    + ", and opening it otherwise would drop its " + Words.messages(known.messages())
                    + (ofBacklog
                            ? ". Name that topic, and filter with --where"
                            : ". Give the same, choose another name, or add --force"));
        }
        if (!request.force()
                && known.messages() > 0
                && !vendor.destinations().listsNoLocal()
                && !id.clientId().equals(DurableSubscriptions.DEFAULT_CLIENT_ID)) {
            throw Failure.refused("if the " + id + " was made with noLocal, which " + vendor.name()
                    + " does not show, opening it would drop its " + Words.messages(known.messages())
                    + ". If it was not, add --force");
        }
    }
}
