package mqsh.cli.command.message.resend;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.function.Predicate;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ForwardingSource;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.output.Result;
import mqsh.cli.pipeline.Sources;
import mqsh.cli.pipeline.input.DumpSource;
import mqsh.cli.repair.Transform;
import mqsh.cli.repair.Unrepairable;
import mqsh.cli.support.Words;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@code --transform} or {@code --edit} during one run. Changes are made in the pump's filter, so a message
 * that cannot be changed is skipped like one that does not match. The pump and the source see only originals, and the
 * sink asks this class what to send in their place.
 */
public final class RepairRun {
    private final LeftInSource leftInSource = new LeftInSource();
    private final @Nullable Transform transform;
    private final @Nullable MessageEditor editor;
    private final BodyCodec bodies;
    private @Nullable Source source;
    private @Nullable Delivery before;
    private @Nullable Delivery after;

    RepairRun(@Nullable Transform transform, @Nullable MessageEditor editor, BodyCodec bodies) {
        this.transform = transform;
        this.editor = editor;
        this.bodies = bodies;
    }

    public LeftInSource leftInSource() {
        return leftInSource;
    }

    boolean changesMessages() {
        return transform != null || editor != null;
    }

    /** The pump's filter: it passes the messages that the user selects and that can be changed. */
    Predicate<Delivery> following(@Nullable Predicate<Delivery> selected) {
        return selected == null ? this::prepare : selected.and(this::prepare);
    }

    /** Changes the message, and returns whether there is a result to send. */
    public boolean prepare(Delivery delivery) {
        before = delivery;
        after = editor == null ? delivery : editor.edit(delivery, this::requireHeld);
        if (transform == null) {
            return true;
        }
        try {
            after = transform.apply(delivery);
            return after != null
                    || leftInSource.leave(delivery, LeftInSource.Kind.DECLINED, "for which --transform yields nothing");
        } catch (Unrepairable e) {
            String which = source instanceof DumpSource dump ? dump.place(delivery.tag()) + ": " : "";
            return leftInSource.leave(
                    delivery,
                    "on which --transform fails",
                    which + Words.shortened(String.valueOf(e.getMessage()), 300));
        }
    }

    /** The message that passed the filter last. */
    Delivery before() {
        return requireNonNull(before);
    }

    /** The changed form of {@link #before}. */
    Delivery after() {
        return requireNonNull(after);
    }

    boolean changedAddress() {
        Message was = before().message();
        Message is = after().message();
        return changesMessages()
                && !(was.exchange().equals(is.exchange())
                        && was.routingKey().equals(is.routingKey())
                        && Objects.equals(before().queue(), after().queue()));
    }

    /** Adds the number of messages that were left in the source, if changes were asked for. */
    Result counted(Result result) {
        return changesMessages() ? result.with("left", leftInSource.count()) : result;
    }

    BodyCodec bodies() {
        return bodies;
    }

    /**
     * Opens a queue for the run. A transform can skip messages, so it needs a mode that allows skipping.
     *
     * @param request the one that the command would make without a transform
     */
    public Source read(Broker broker, ReadRequest request) {
        ReadRequest plain = request.preserves() ? request : request.preserving();
        if (!plain.mode().takes()) {
            source = Sources.open(broker, transform == null ? plain : plain.withMode(ReadRequest.Mode.BROWSE_MATCHING));
        } else if (plain.mode() == ReadRequest.Mode.TAKE_MATCHING
                || (plain.mode() == ReadRequest.Mode.TAKE && transform == null)) {
            source = Sources.open(broker, plain);
        } else {
            source = leftInSource.read(
                    broker, transform == null ? plain : plain.withMode(ReadRequest.Mode.TAKE_MATCHING));
        }
        return source;
    }

    /**
     * Wraps a dump so that it keeps the lines that could not be changed, and every line of a dry run. A dump forgets
     * skipped lines, and those from a pipe may exist nowhere else.
     */
    Source read(DumpSource dump, boolean dryRun) {
        source = dump;
        return new ForwardingSource(dump) {
            @Override
            public void skip(Delivery delivery) {
                if (!dryRun && !leftInSource.has(delivery)) {
                    dump.skip(delivery);
                }
            }
        };
    }

    /**
     * Fails if the broker has requeued the message, after a time-out or a lost connection. Sending it then would
     * duplicate it.
     */
    private void requireHeld() {
        Source open = requireNonNull(source);
        open.flush();
        open.waiting();
    }
}
