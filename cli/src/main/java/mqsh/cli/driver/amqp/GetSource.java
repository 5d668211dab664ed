package mqsh.cli.driver.amqp;

import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Consumer;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.amqp.client.ClientConnection;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/**
 * Reads with {@code basic.get}, several at a time. It is slower than consuming, but touches exactly the messages it
 * asks for, and is invisible to auto-delete queues and single active consumers.
 */
final class GetSource extends ChannelSource {
    private static final int MAX_BURST = 256;
    private static final Duration POLL_INTERVAL = Duration.ofMillis(25);

    private final long backlog;

    private int burst = 1;
    private long asked;
    private long emptyAnswersSeen;

    private boolean stopped;
    private Deadline nextPoll = Deadline.after(Duration.ZERO);

    /** @param backlog the most messages to read, matching or not */
    GetSource(AmqpBroker broker, LeasedConnection connection, QueueProfile profile, ReadRequest request, long backlog) {
        super(broker, connection, profile, request);
        this.backlog = backlog;
    }

    /** Asks for the first message now, so that a queue that refuses gets does so while the source is being opened. */
    GetSource started() {
        try {
            ask(Math.min(1, backlog));
            awaitAllAnswers();
            return this;
        } catch (Failure failure) {
            buffer.discard();
            throw failure;
        }
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Deadline deadline = Deadline.after(wait);
        do {
            Duration pause = deadline.remaining();
            if (!awaitingAnswers() && buffer.isEmpty()) {
                askForMore();
                if (stopped) {
                    return null;
                }
                pause = awaitingAnswers() ? pause : nextPoll.remaining(pause);
            }
            if (awaitingAnswers()) {
                buffer.awaitAnswers(asked, pause);
                pause = Duration.ZERO;
            }
            Delivery delivery = take(pause);
            if (delivery != null) {
                return delivery;
            }
        } while (!deadline.passed());
        return null;
    }

    private void askForMore() {
        boolean wasEmpty = buffer.emptyAnswers() > emptyAnswersSeen;
        emptyAnswersSeen = buffer.emptyAnswers();
        long wanted = stillWanted();
        stopped |= wanted == 0 || handedOut() == backlog || (wasEmpty && request.span() == ReadRequest.Span.BACKLOG);
        if (wasEmpty) {
            burst = 0;
            nextPoll = Deadline.after(POLL_INTERVAL);
        }
        if (stopped || !nextPoll.passed()) {
            return;
        }
        burst = Math.max(1, Math.min(MAX_BURST, burst * 4));
        sendDueAcks();
        ask(Math.max(0, Math.min(Math.min(burst, room()), Math.min(wanted, backlog - handedOut()))));
    }

    private void awaitAllAnswers() {
        Duration timeout = ResponseTimeout.atMost(ClientConnection.ANSWER_TIMEOUT);
        for (Deadline answer = Deadline.after(timeout); awaitingAnswers(); ) {
            if (answer.passed()) {
                throw connection.unanswered(timeout);
            }
            buffer.awaitAllAnswers(asked, Cancellation.SLICE);
        }
    }

    private void ask(long count) {
        try {
            for (long i = 0; i < count; i++) {
                held.beginBatch(handedOut() + i + 1);
                channel.get(queue);
            }
            channel.push();
            asked += count;
        } catch (IOException e) {
            throw explain(connection.failure(e));
        } catch (InvalidValueException e) {
            throw new UsageException("the queue's name is too long: AMQP allows 255 bytes");
        }
    }

    private boolean awaitingAnswers() {
        return buffer.received() + buffer.emptyAnswers() < asked;
    }

    @Override
    public boolean exhausted() {
        return stopped && !awaitingAnswers() && buffer.isEmpty();
    }

    @Override
    public boolean stop() {
        stopped = true;
        awaitAllAnswers();
        return true;
    }

    @Override
    void takeRest(Consumer<Delivery> each) {
        stop();
        for (Delivery delivery = take(Duration.ZERO); delivery != null; delivery = take(Duration.ZERO)) {
            each.accept(delivery);
        }
    }

    /** A quorum queue counts each unacknowledged get as a consumer. */
    @Override
    int ownConsumers() {
        return profile.isQuorum() ? held.size() : 0;
    }

    @Override
    public OptionalLong expected() {
        return request.expected(backlog);
    }
}
