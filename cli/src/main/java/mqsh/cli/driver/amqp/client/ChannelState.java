package mqsh.cli.driver.amqp.client;

import static mqsh.cli.driver.amqp.client.FrameOutput.method;

import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import mqsh.amqp.AmqpFrame;
import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Flags;
import mqsh.amqp.Method;
import mqsh.model.FieldReader;
import mqsh.model.FieldWriter;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * What a channel's user and the reading thread share: the request that awaits its answer, the consumers, and whether it
 * is open. Nothing is written for a channel that has ended, which the broker would answer by closing the connection.
 */
final class ChannelState {
    final int number;
    private final FrameOutput out;
    private volatile Receiver receiver = (message, tag, redelivered) -> {};
    private volatile @Nullable IOException ending;

    // Guarded by this.
    private final Map<String, Runnable> cancelHandlers = new HashMap<>();
    private Runnable nextCancelHandler = () -> {};
    private Consumer<IOException> endHandler = why -> {};
    private @Nullable PendingAnswer pending;

    // Used only by the reading thread.
    private @Nullable PartialMessage partial;

    ChannelState(int number, FrameOutput out) {
        this.number = number;
        this.out = out;
    }

    boolean isOpen() {
        return ending == null;
    }

    /** A writer calls this with the output's lock, so that its frames come before the {@code close-ok} or not at all. */
    void requireOpen() throws IOException {
        IOException why = ending;
        if (why != null) {
            throw why;
        }
    }

    void add(FieldWriter method) throws IOException {
        synchronized (out) {
            requireOpen();
            out.add(number, method);
        }
    }

    FieldReader ask(FieldWriter request, Method expected, Duration timeout) throws IOException {
        PendingAnswer answer = new PendingAnswer(expected);
        synchronized (this) {
            pending = answer;
        }
        add(request);
        out.push();
        return answer.await(timeout);
    }

    void receive(Receiver next) {
        receiver = next;
    }

    void onEnd(Consumer<IOException> handler) {
        IOException why;
        synchronized (this) {
            endHandler = handler;
            why = ending;
        }
        if (why != null) {
            handler.accept(why);
        }
    }

    /** The broker names the consumer in its answer, and may cancel it before the asking thread has woken. */
    synchronized void expectConsumer(Runnable onCancel) {
        nextCancelHandler = onCancel;
    }

    /** Null if the consumer has been cancelled already. */
    synchronized @Nullable Runnable forgetConsumer(String tag) {
        return cancelHandlers.remove(tag);
    }

    void caughtUp() {
        receiver.caughtUp();
    }

    /** Returns whether the channel's number is still in use. */
    boolean handle(AmqpFrame frame) throws IOException {
        if (frame.type != AmqpFrames.METHOD) {
            assemble(frame);
            return true;
        }
        Method method = frame.method();
        FieldReader in = frame.arguments();
        if (partial != null && method != Method.CHANNEL_CLOSE) {
            throw new ProtocolException("it sent " + method.label() + " in the middle of a message");
        }
        switch (method) {
            case BASIC_DELIVER -> {
                in.skip(in.octet());
                partial = new PartialMessage(in.int64(), Flags.read(in).at(0), in);
            }
            case BASIC_GET_OK ->
                partial = new PartialMessage(in.int64(), Flags.read(in).at(0), in);
            case BASIC_RETURN -> {
                in.uint16();
                in.skip(in.octet());
                partial = new PartialMessage(0, false, in);
            }
            case BASIC_GET_EMPTY -> receiver.getEmpty();
            case BASIC_ACK, BASIC_NACK ->
                receiver.confirmed(in.int64(), Flags.read(in).at(0), method == Method.BASIC_ACK);
            case BASIC_CANCEL -> cancelled(in.lenientShortString());
            case CHANNEL_FLOW -> out.send(number, method(Method.CHANNEL_FLOW_OK).octet(in.octet()));
            case CHANNEL_CLOSE -> {
                end(new ClosedByBroker(in));
                out.send(number, method(Method.CHANNEL_CLOSE_OK));
                return false;
            }
            default -> {
                return answered(method, frame);
            }
        }
        return true;
    }

    private void assemble(AmqpFrame frame) throws ProtocolException {
        PartialMessage current = partial;
        if (current == null) {
            throw new ProtocolException("it sent part of a message that it had not begun");
        }
        Message whole = current.add(frame);
        if (whole != null) {
            partial = null;
            receiver.message(whole, current.tag, current.redelivered);
        }
    }

    private void cancelled(String tag) {
        Runnable handler = forgetConsumer(tag);
        if (handler != null) {
            handler.run();
        }
    }

    private boolean answered(Method method, AmqpFrame frame) throws ProtocolException {
        PendingAnswer answer;
        synchronized (this) {
            answer = pending;
            if (answer == null || answer.expected != method) {
                // When both sides close at once, the last user of this number is still owed a close-ok.
                if (method == Method.CHANNEL_CLOSE_OK) {
                    return true;
                }
                throw new ProtocolException("it sent " + method.label() + ", which nothing had asked for");
            }
            if (method == Method.BASIC_CONSUME_OK) {
                cancelHandlers.put(frame.arguments().lenientShortString(), nextCancelHandler);
            }
            pending = null;
        }
        boolean closed = method == Method.CHANNEL_CLOSE_OK;
        if (closed) {
            end(new IOException("mqsh closed the channel"));
        }
        answer.complete(frame.copyFrom(4));
        return !closed;
    }

    /** The first reason counts. */
    void end(IOException why) {
        PendingAnswer answer;
        Consumer<IOException> handler;
        synchronized (this) {
            if (ending != null) {
                return;
            }
            ending = why;
            answer = pending;
            handler = endHandler;
        }
        handler.accept(why);
        if (answer != null) {
            answer.fail(why);
        }
    }
}
