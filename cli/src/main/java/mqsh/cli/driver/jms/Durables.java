package mqsh.cli.driver.jms;

import java.util.List;
import java.util.Map;
import java.util.Objects;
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

/** The rules of {@code --durable}. */
final class Durables {
    private Durables() {}

    static Optional<DurableSubscriptions.Id> wanted(ReadRequest request) {
        Optional<String> name = request.options().value(DriverOption.DURABLE);
        Optional<String> client = request.options().value(DriverOption.CLIENT_ID);
        if (name.isEmpty() && client.isPresent()) {
            throw Failure.usage("--client-id names the owner of a durable subscription, so it needs --durable NAME");
        }
        if (name.isPresent() && request.from().holdsMessages()) {
            throw Failure.usage("--durable is for topics, and " + request.from()
                    + " keeps its messages anyway. Write topic://NAME");
        }
        if (name.isPresent() && request.mode() != ReadRequest.Mode.TAKE) {
            throw Failure.unsupported(
                    "a durable subscription hands over its messages in order, and none can be left. Use receive or subscribe, with --selector in place of --where");
        }
        return name.map(
                given -> new DurableSubscriptions.Id(client.orElse(DurableSubscriptions.DEFAULT_CLIENT_ID), given));
    }

    /** JMS deletes a durable subscription, with its messages, when it is opened with another topic, selector or noLocal. */
    static void requireHarmless(
            Broker broker, Vendor vendor, DurableSubscriptions.Id id, ReadRequest request, @Nullable String selector) {
        if (request.force()) {
            return;
        }
        Map<String, List<TopicAdmin.Subscriber>> topics;
        try {
            topics = broker.require(TopicAdmin.class, "list subscriptions").topics();
        } catch (Failure failure) {
            // A broker that is down must stay exit 5, on which a subscriber waits for it.
            throw (failure.is(ExitCode.UNSUPPORTED) ? Failure.refused(failure.getMessage()) : failure)
                    .and(
                            "So mqsh cannot tell whether the " + id
                                    + " exists with another topic or selector, in which case it would lose its messages. If it does not, add --force");
        }
        topics.forEach((topic, subscribers) -> subscribers.stream()
                .filter(known -> known.is(id))
                .forEach(known -> requireAlike(vendor, id, known, topic, request, selector)));
    }

    private static void requireAlike(
            Vendor vendor,
            DurableSubscriptions.Id id,
            TopicAdmin.Subscriber known,
            String topic,
            ReadRequest request,
            @Nullable String selector) {
        if (!topic.equals(request.from().name())
                || !Objects.equals(known.selector(), selector == null ? null : vendor.asStored(selector))) {
            throw Failure.refused("the " + id + " is on topic '" + topic + "' with "
                    + (known.selector() == null ? "no selector" : "the selector \"" + known.selector() + "\"")
                    + ", and opening it otherwise would drop its " + Words.messages(known.messages())
                    + ". Give the same, choose another name, or add --force");
        }
        if (known.messages() > 0
                && !vendor.listsNoLocal()
                && !id.clientId().equals(DurableSubscriptions.DEFAULT_CLIENT_ID)) {
            throw Failure.refused("if the " + id + " was made with noLocal, which " + vendor.name()
                    + " does not show, opening it would drop its " + Words.messages(known.messages())
                    + ". If it was not, add --force");
        }
    }
}
