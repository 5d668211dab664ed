package mqsh.cli.driver.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.SectionFields;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.amqp.client.ClientChannel;
import mqsh.cli.driver.publishing.ConfirmWindow;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.driver.publishing.SectionsGuard;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnreadableSectionsException;
import mqsh.cli.error.UsageException;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/**
 * Publishes with confirms, a window of messages at a time. A broker refuses a missing exchange, a forbidden one or
 * another user's id by closing the channel, which leaves the whole window in doubt. So the first message for each
 * exchange, queue and user id is confirmed on its own, as is any message that may be too large.
 */
final class AmqpPublisher implements Publisher {
    private static final int MAX_REMEMBERED = 10_000;
    /** RabbitMQ 4's default limit. */
    private static final int USUAL_MAX_BYTES = 16 * 1024 * 1024;

    private final AmqpBroker broker;

    private final PublishRequest request;
    private final Listener listener;

    private final SendRules rules;
    private final LossGuard losses;
    private final Set<String> provenKinds = new HashSet<>();
    private final ConfirmWindow.Collector<ConfirmChannel.Sent> collector = this::report;
    private LeasedConnection connection;
    private WriteWatchdog watchdog;
    private ConfirmChannel confirms;
    private @Nullable Destination destination;
    private AmqpRoute route = new AmqpRoute("", "", true);
    private byte[] method = {};
    private boolean routeProven;
    private boolean lastAccepted;

    AmqpPublisher(AmqpBroker broker, LeasedConnection connection, PublishRequest request, Listener listener) {
        this.broker = broker;
        this.connection = connection;
        this.request = request;
        this.listener = listener;
        this.confirms = connection.confirms();
        this.watchdog = new WriteWatchdog(connection, request);
        this.losses = new LossGuard("a message of AMQP 1.0", request);
        this.rules = new SendRules(broker, request, this::flush);
    }

    @Override
    public void expect(Destination to, long messages) {
        AmqpRoute expected = AmqpRoute.of(to);
        if (expected.isQueue()) {
            requireQueue(expected.key());
        } else {
            broker.requireExchange(expected.exchange());
        }
        rules.expect(expected, messages);
    }

    @Override
    public void publish(Destination to, Message given) {
        Message message;
        try {
            message = admit(to, given);
        } catch (Failure failure) {
            refuse(failure);
            return;
        }
        String user = message.properties().text(Property.USER_ID);
        if (routeProven
                && message.body().length <= USUAL_MAX_BYTES
                && (user == null || provenKinds.contains("user " + user))) {
            write(message);
        } else {
            sendAlone(message, user);
        }
    }

    @Override
    public void check(Destination to, Message given) {
        Message message = admit(to, given);
        rules.requireAccepted(route, message);
    }

    /** Sets {@link #route}, and returns the message as it is to be sent. Fails for one that must not be sent. */
    private Message admit(Destination to, Message given) {
        try {
            routeTo(to);
            Message message = rules.admit(route, given);
            return message.properties().hasProtocolFields() ? fittedToSections(message) : message;
        } catch (InvalidValueException e) {
            throw new UsageException("a name or a key is too long: AMQP allows 255 bytes");
        }
    }

    /** A message that is sent with its sections stays one of AMQP 1.0, so its edits must fit them. */
    private Message fittedToSections(Message message) {
        if (!confirms.channel.carriesSections(message.properties().protocolFields(Mapping.PROTOCOL))) {
            return message;
        }
        try {
            MessageProperties fitted = SectionsGuard.admit(message.properties(), Mapping.CONVERTED, losses);
            // The broker would close the connection at damaged sections.
            SectionFields.toSections(fitted, message.body(), Mapping.CONVERTED);
            return message.withProperties(fitted);
        } catch (InvalidValueException e) {
            throw new UnreadableSectionsException(e);
        }
    }

    @Override
    public boolean carriesFields(String protocol, FieldTable fields) {
        return protocol.equals(Mapping.PROTOCOL) && confirms.channel.carriesSections(fields);
    }

    private void routeTo(Destination to) {
        if (destination != null && to.equals(destination)) {
            return;
        }
        destination = null;
        route = AmqpRoute.of(request.create() || request.isResend() ? to : broker.understand(to));
        method = ClientChannel.publishMethod(route.exchange(), route.key(), route.mandatory());
        routeProven = provenKinds.contains(routeKind());
        if (!routeProven && request.create() && route.isQueue()) {
            requireQueue(route.key());
        }
        destination = to;
    }

    private String routeKind() {
        return route.isQueue() ? "queue " + route.key() : "exchange " + route.exchange();
    }

    private void requireQueue(String queue) {
        try {
            call(channel -> channel.queueDeclarePassive(queue));
        } catch (Failure failure) {
            if (AmqpBroker.refusesToTell(failure)) {
                // Sending needs no right to the queue itself, and a missing one returns the message.
                return;
            }
            if (!AmqpBroker.saysMissing(failure)) {
                throw failure;
            }
            if (!request.create()) {
                throw broker.missingQueue(queue);
            }
            if (!request.isDryRun()) {
                call(channel -> channel.queueDeclareDurable(queue, FieldTable.EMPTY));
            }
        }
    }

    /** Uses this publisher's connection while it is usable, so that a short send needs no second connection. */
    private void call(LeasedConnection.Call<?> call) {
        if (connection.isUsable()) {
            connection.call(call);
        } else {
            broker.connections().call(call);
        }
    }

    private void sendAlone(Message message, @Nullable String user) {
        flush();
        try {
            write(message);
            flush();
        } catch (NotFoundException | RefusedException failure) {
            listener.refused(AmqpBroker.saysMissing(failure) ? broker.missingExchange(route.exchange()) : failure);
            confirms = connection.confirms();
            return;
        }
        routeProven = lastAccepted;
        if (lastAccepted && provenKinds.size() < MAX_REMEMBERED) {
            provenKinds.add(routeKind());
            provenKinds.add("user " + user);
        }
    }

    private void write(Message message) {
        if (confirms.window.isFull()) {
            push();
            awaitUntil(() -> !confirms.window.isFull());
        }
        if (confirms.closed() != null) {
            awaitUntil(() -> confirms.window.outstanding() == 0);
            try {
                failOver(connection.failure(requireNonNull(confirms.closed())));
            } catch (Failure failure) {
                refuse(failure);
                return;
            }
        }
        confirms.add(route, message);
        watchdog.beforeWrite(message.body().length + message.properties().storedBytes() + method.length);
        try {
            confirms.channel.publish(method, message);
        } catch (InvalidValueException e) {
            confirms.window.removeLast();
            refuse(new UsageException(String.valueOf(e.getMessage())));
        } catch (IOException e) {
            throw lost(e);
        } finally {
            watchdog.afterWrite();
        }
        confirms.window.collect(collector);
    }

    /** Continues on a new connection. Every earlier message is settled by now, so none is repeated or reordered. */
    private void failOver(Failure lost) {
        if (!(lost instanceof UnreachableException)) {
            throw lost;
        }
        LeasedConnection old = connection;
        try {
            connection = broker.connections().handOver(fresh -> {
                confirms = fresh.confirms();
                return fresh;
            });
        } catch (Failure failure) {
            throw lost.and("Reconnecting failed: " + failure.getMessage());
        }
        old.close();
        watchdog.stop();
        watchdog = new WriteWatchdog(connection, request);
        request.notices()
                .accept(lost.and("Reconnected, with no message in doubt").getMessage());
    }

    /** Reports a message that was not sent, after the outcomes of the messages before it. */
    private void refuse(Failure why) {
        flush();
        lastAccepted = false;
        listener.refused(why);
    }

    @Override
    public void flush() {
        if (confirms.window.outstanding() > 0) {
            push();
            awaitUntil(() -> confirms.window.outstanding() == 0);
        }
    }

    @Override
    public void push() {
        watchdog.beforeWrite(0);
        try {
            confirms.channel.push();
        } catch (IOException e) {
            throw lost(e);
        } finally {
            watchdog.afterWrite();
        }
    }

    private void awaitUntil(BooleanSupplier done) {
        ConfirmWindow.Wait outcome = confirms.window.await(done, collector, request);
        if (outcome == ConfirmWindow.Wait.TIMED_OUT) {
            connection.cut();
        }
        if (outcome != ConfirmWindow.Wait.DONE) {
            throw lost(new SocketTimeoutException());
        }
    }

    private void report(ConfirmChannel.Sent sent, boolean accepted) {
        Failure why = !accepted ? rules.nacked() : sent.returned ? rules.unroutable(sent.route, sent.message) : null;
        lastAccepted = why == null;
        if (why == null) {
            listener.accepted();
        } else {
            listener.refused(why);
        }
    }

    private Failure lost(IOException thrown) {
        confirms.window.collect(collector);
        boolean timedOut = connection.wasCut();
        String blockedBy = connection.blockedBy();
        Failure failure = connection.failure(requireNonNullElse(confirms.closed(), thrown));
        if (!(failure instanceof UnreachableException) && !(failure instanceof UnexpectedException)) {
            return failure;
        }
        String why = failure.getMessage();
        if (blockedBy != null) {
            why = broker.name() + " is blocking publishers (" + blockedBy + ")";
        } else if (timedOut) {
            why = broker.name() + " did not confirm in time";
        }
        return new InDoubtException(why, thrown);
    }

    @Override
    public void close() {
        watchdog.stop();
        if (confirms.window.outstanding() > 0) {
            connection.cut();
        } else if (confirms.wasNacked()) {
            connection.close();
        }
        broker.connections().release(connection);
    }
}
