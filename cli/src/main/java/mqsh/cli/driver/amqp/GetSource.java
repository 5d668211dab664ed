package mqsh.cli.driver.amqp;

import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.TimeoutException;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Failure;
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
    private long handedOut;
    private boolean stopped;
    private Deadline nextPoll = Deadline.after(Duration.ZERO);

    /** @param backlog the most messages to read, matching or not */
    GetSource(AmqpBroker broker, Link link, ReadRequest request, long backlog) {
        super(broker, link, request.from().name(), request);
        this.backlog = backlog;
    }

    /** Asks for the first message now, so that a queue that refuses gets does so while the source is being opened. */
    GetSource started() {
        try {
            ask(Math.min(1, backlog));
            for (Deadline answer = Deadline.after(Dialer.RPC_TIMEOUT);
                    awaitingAnswers();
                    inbox.awaitAnswers(asked, Cancellation.SLICE)) {
                if (answer.passed()) {
                    throw link.failure(new TimeoutException());
                }
            }
            return this;
        } catch (Failure failure) {
            inbox.discard();
            throw failure;
        }
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Deadline deadline = Deadline.after(wait);
        do {
            Duration pause = deadline.remaining();
            if (!awaitingAnswers() && inbox.isEmpty()) {
                askForMore();
                if (stopped) {
                    return null;
                }
                pause = awaitingAnswers() ? pause : nextPoll.remaining(pause);
            }
            if (awaitingAnswers()) {
                inbox.awaitAnswers(asked, pause);
                pause = Duration.ZERO;
            }
            Delivery delivery = inbox.poll(pause);
            if (delivery != null) {
                handedOut++;
                return delivery;
            }
        } while (!deadline.passed());
        return null;
    }

    private void askForMore() {
        boolean wasEmpty = inbox.emptyAnswers() > emptyAnswersSeen;
        emptyAnswersSeen = inbox.emptyAnswers();
        long wanted = request.limit() - (handedOut - skipped());
        stopped |= wanted == 0 || handedOut == backlog || (wasEmpty && request.span() == ReadRequest.Span.BACKLOG);
        if (wasEmpty) {
            nextPoll = Deadline.after(POLL_INTERVAL);
            burst = 1;
        }
        if (stopped || !nextPoll.passed()) {
            return;
        }
        long mayHold = ReadRequest.MAX_HELD - (request.mode().takes() ? skipped() : handedOut);
        if (mayHold <= 0) {
            throw request.heldTooMany();
        }
        // A filter that has looked past many messages will probably look past as many again.
        ask(Math.min(Math.min(burst, Math.max(wanted, skipped())), Math.min(mayHold, backlog - handedOut)));
        burst = Math.min(MAX_BURST, burst * 4);
    }

    private void ask(long count) {
        try {
            for (long i = 0; i < count; i++) {
                link.frames().get(channel.getChannelNumber(), queue);
            }
            link.frames().push();
            asked += count;
        } catch (IOException e) {
            throw link.failure(e);
        } catch (InvalidValueException e) {
            throw Failure.usage("the queue's name is too long: AMQP allows 255 bytes");
        }
    }

    private boolean awaitingAnswers() {
        return inbox.received() + inbox.emptyAnswers() < asked;
    }

    @Override
    public boolean exhausted() {
        return stopped && !awaitingAnswers() && inbox.isEmpty();
    }

    @Override
    public boolean stop() {
        stopped = true;
        return request.mode().takes();
    }

    @Override
    public OptionalLong expected() {
        return QueueReading.expected(request, backlog);
    }
}
