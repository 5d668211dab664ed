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
 * The changes of one run. They are made in the pump's filter, so that a message which cannot be changed stays as one that a
 * filter turns down. The pump and the source see only originals; the sink asks here for what to send in their place.
 */
public final class RepairRun {
    private final LeftInSource unsent = new LeftInSource();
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

    public LeftInSource unsent() {
        return unsent;
    }

    boolean changesMessages() {
        return transform != null || editor != null;
    }

    /** The whole filter of a pump: what the user selects, and then what can be changed. */
    Predicate<Delivery> following(@Nullable Predicate<Delivery> selected) {
        return selected == null ? this::prepare : selected.and(this::prepare);
    }

    /** Returns whether there is something to send. */
    public boolean prepare(Delivery delivery) {
        before = delivery;
        after = editor == null ? delivery : editor.edit(delivery, this::requireHeld);
        if (transform == null) {
            return true;
        }
        try {
            after = transform.apply(delivery);
            return after != null
                    || unsent.leave(delivery, LeftInSource.Kind.DECLINED, "for which --transform yields nothing");
        } catch (Unrepairable e) {
            String which = source instanceof DumpSource ? "line " + delivery.tag() + ": " : "";
            return unsent.leave(
                    delivery,
                    "on which --transform fails",
                    which + Words.shortened(String.valueOf(e.getMessage()), 300));
        }
    }

    /** The message that passed the filter last. */
    Delivery before() {
        return requireNonNull(before);
    }

    /** What is to be sent in its place. */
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

    /** With the number of messages that were left, where a change can leave any. */
    Result counted(Result result) {
        return changesMessages() ? result.with("left", unsent.count()) : result;
    }

    BodyCodec bodies() {
        return bodies;
    }

    /**
     * Opens a queue for the run.
     *
     * @param request what it would be without a change
     */
    public Source read(Broker broker, ReadRequest request) {
        ReadRequest plain = request.preserving();
        if (!plain.mode().takes()) {
            source = Sources.open(broker, transform == null ? plain : plain.withMode(ReadRequest.Mode.BROWSE_MATCHING));
        } else if (plain.mode() == ReadRequest.Mode.TAKE_MATCHING
                || (plain.mode() == ReadRequest.Mode.TAKE && transform == null)) {
            source = Sources.open(broker, plain);
        } else {
            source = unsent.read(broker, transform == null ? plain : plain.withMode(ReadRequest.Mode.TAKE_MATCHING));
        }
        return source;
    }

    /**
     * A dump forgets the lines that are skipped. From a pipe, those that could not be changed may exist nowhere else, and
     * nor may any of a dry run.
     */
    Source read(DumpSource dump, boolean dryRun) {
        source = dump;
        return new ForwardingSource(dump) {
            @Override
            public void skip(Delivery delivery) {
                if (!dryRun && !unsent.has(delivery)) {
                    dump.skip(delivery);
                }
            }
        };
    }

    /** A broker takes a message back after a time, or with the connection. Sending it then would make two. */
    private void requireHeld() {
        Source open = requireNonNull(source);
        open.flush();
        open.waiting();
    }
}
