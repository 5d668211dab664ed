package mqsh.cli.pipeline;

import java.util.ArrayDeque;
import java.util.Optional;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.support.Words;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * Publishes messages to a broker. A message is safe once it is confirmed, and the first refusal ends the work. In a dry
 * run each message is only checked.
 */
public final class PublishSink extends Sink implements Publisher.Listener, AutoCloseable {
    /** Says where each message goes, and in what form. */
    public interface Addressing {
        Destination destination(Delivery delivery);

        default Message message(Delivery delivery) {
            return delivery.message();
        }
    }

    private final Addressing addressing;
    private final LossGuard losses;
    private final ArrayDeque<Delivery> unconfirmed = new ArrayDeque<>();
    private final Publisher publisher;
    private final boolean dryRun;
    private @Nullable Failure refusal;
    private long refusedTag;
    private long tagSentInOrder;
    private long sentAfterRefusal;
    private long refusedInDoubt;

    public PublishSink(Publishing broker, PublishRequest request, Addressing addressing) {
        this.addressing = addressing;
        this.dryRun = request.isDryRun();
        this.losses = new LossGuard("the destination", request);
        this.publisher = broker.publisher(request, this);
    }

    /** See {@link Publisher#expect}. */
    public void expect(Destination to, long messages) {
        publisher.expect(to, messages);
    }

    /** Sends one message outside a pump, and waits for its confirmation. */
    public void send(Message message) {
        send(Delivery.of(message, 0));
    }

    public void send(Delivery delivery) {
        accept(delivery);
        flush();
    }

    @Override
    protected void accept(Delivery delivery) {
        Destination to;
        Message message;
        try {
            to = addressing.destination(delivery);
            message = addressing.message(delivery);
            losses.refuseForeignParts(message, publisher);
            if (dryRun) {
                publisher.check(to, message);
                safe(delivery);
                return;
            }
        } catch (Failure failure) {
            flush();
            refusedTag = delivery.tag();
            throw failure;
        }
        unconfirmed.add(delivery);
        publisher.publish(to, message);
        if (refusal != null) {
            flush();
        }
    }

    @Override
    protected void flush() {
        publisher.flush();
        if (refusal != null) {
            throw refusal;
        }
    }

    @Override
    public void accepted() {
        Delivery delivery = unconfirmed.remove();
        safe(delivery);
        if (refusal == null) {
            tagSentInOrder = delivery.tag();
        } else {
            sentAfterRefusal++;
        }
    }

    @Override
    public void refused(Failure why) {
        Delivery delivery = unconfirmed.remove();
        refusedInDoubt += why instanceof InDoubtException ? 1 : 0;
        if (refusal == null) {
            refusal = why;
            refusedTag = delivery.tag();
        }
    }

    /** See {@link Publisher#lastMessageId}. */
    public Optional<String> lastMessageId() {
        return publisher.lastMessageId();
    }

    /** See {@link Publisher#confirmed}. */
    public boolean confirmed() {
        return publisher.confirmed();
    }

    /** The tag of the last message that was confirmed before the first refusal; 0 if there is none. */
    public long tagSentInOrder() {
        return tagSentInOrder;
    }

    /** The tag of the first message that was refused; 0 if none was. */
    public long refusedTag() {
        return refusedTag;
    }

    /**
     * A sentence that counts the confirmed and the doubtful messages. It starts with {@code verb}, such as
     * {@code Sent}.
     */
    public String account(String verb) {
        long inDoubt = unconfirmed.size() + refusedInDoubt;
        return verb + " " + Words.messages(done())
                + (sentAfterRefusal == 0 ? "" : ", " + sentAfterRefusal + " of them from after the first that failed")
                + (inDoubt == 0 ? "" : "; " + inDoubt + " more may have arrived, so a retry may duplicate");
    }

    /** As {@link #account}, but empty if nothing was sent. */
    public String accountIfAny(String verb) {
        return done() + unconfirmed.size() + refusedInDoubt == 0 ? "" : account(verb);
    }

    @Override
    public void close() {
        publisher.close();
    }
}
