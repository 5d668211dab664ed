package mqsh.cli.driver.stomp;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.BodyType;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.activemq.ActiveMqQueue;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.safety.LimitProximity;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Words;
import mqsh.model.Message;
import mqsh.stomp.Frame;
import mqsh.stomp.StompVersion;
import org.jspecify.annotations.Nullable;

/**
 * An ActiveMQ queue. Over STOMP every requeue counts as a failed delivery, and a frame does not show the count. So
 * before subscribing, mqsh finds the counts by browsing with a selector on {@code JMSXDeliveryCount}.
 */
final class ActiveMqStompQueue implements StompQueue {
    private static final AllowedAttempts ATTEMPTS = new AllowedAttempts(ActiveMqQueue.USUAL_REDELIVERIES, true, false);

    /** If the queue has a policy, a browse silently ends after this many messages. */
    private static final int BROWSE_LIMIT = 400;

    /** A browse that has shown this much may have been ended by the broker's memory limit. */
    private static final long BROWSE_BYTES = 16 << 20;

    /** How often to browse in search of a match without Jolokia. Each browse loads 200 more messages from the store. */
    private static final int MAX_BROWSES_WITHOUT_JOLOKIA = ReadRequest.MAX_HELD / 200;

    private static final Duration PAGING_TIME = Duration.ofMillis(500);

    private final ActiveMqStompDialect dialect;
    private final ReadRequest request;
    private final Frame subscribe;
    private final @Nullable String selector;
    private final ActiveMqBrowser browser;
    private final JmsFrameMapping mapping;
    private final PropertyTypeCheck types;
    private final boolean browses;
    private final Map<String, Integer> failures = new HashMap<>();

    /** The count to assume for a redelivered message that the browse did not reach. */
    private int unlistedFailures = 1;

    private Optional<JolokiaBeans> beans = Optional.empty();
    private boolean soughtJolokia;
    private int browsesWithoutJolokia;
    private boolean searched;

    ActiveMqStompQueue(ActiveMqStompDialect dialect, ReadRequest request, Frame subscribe) {
        this.dialect = dialect;
        this.request = request;
        this.subscribe = subscribe;
        this.selector = subscribe.header("selector");
        this.browser = new ActiveMqBrowser(dialect.broker.connections, subscribe.required(Frame.DESTINATION));
        this.mapping = dialect.mapping();
        this.types = new PropertyTypeCheck(
                request, "activemq", typed -> browser.browse(selected(typed), 1, frame -> {}) > 0);
        this.browses = dialect.connectedFrame.version() != StompVersion.V1_0;
        subscribe.headers().put("ack", "client-individual");
        if (!browses && !request.force()) {
            throw new RefusedException(
                    "over STOMP 1.0, ActiveMQ does not show how near a message is to its delivery limit. "
                            + "Allow a later version, or add --force");
        }
        if (request.mode().filtered() && !request.force()) {
            throw new RefusedException("what a filter turns down goes back to " + request.from()
                    + " as a failed delivery, and past its delivery limit the application's client drops or dead-letters "
                    + "it. Use --selector or activemq://, or add --force");
        }
        countFailures();
    }

    /** The condition, within the user's selector. */
    private String selected(String condition) {
        return (selector == null ? "" : "(" + selector + ") AND ") + condition;
    }

    private void countFailures() {
        int most = (int) Math.min(request.limit(), 5 * BROWSE_LIMIT);
        int shown = browses ? 1 : 0;
        for (int level = 1; shown > 0 && level <= ATTEMPTS.limit(); level++) {
            int failed = level;
            shown = browser.browse(selected("JMSXDeliveryCount > " + failed), most, frame -> note(frame, failed));
            unlistedFailures = shown >= Math.min(most, BROWSE_LIMIT) ? failed : unlistedFailures;
        }
    }

    /**
     * Records a message's failures. If it is near its delivery limit and republishing would alter it, the run is
     * refused here, before it uses up another attempt.
     */
    private void note(Frame frame, int failed) {
        String id = frame.header("message-id", "");
        // A message that the first browse did not reach is beyond the requested count, so this run will not touch it.
        if (failed > 1 && !failures.containsKey(id) && request.limit() <= BROWSE_LIMIT) {
            return;
        }
        failures.put(id, failed);
        mapping.requireBody(frame, request);
        if (!request.force() && isNearlyUsed(failed) && PropertyTypeCheck.mayHaveTypes(mapping.message(frame))) {
            throw new RefusedException("the message " + id + " in " + request.from() + " has failed "
                            + Words.count(failed, "time")
                            + ", and by default an application's client drops or dead-letters it after "
                            + (ATTEMPTS.limit() + 1)
                            + ". Over STOMP every run that fails counts as one more, so mqsh took nothing")
                    .and("Use activemq://; or mend what makes the runs fail, then add --force");
        }
    }

    private static boolean isNearlyUsed(long failed) {
        return LimitProximity.of(UsedAttempts.of(failed), ATTEMPTS).compareTo(LimitProximity.NEARLY_USED) >= 0;
    }

    @Override
    public SourceFacts facts() {
        return new SourceFacts(ATTEMPTS, Set.of(), "");
    }

    @Override
    public AllowedAttempts attempts() {
        return ATTEMPTS;
    }

    @Override
    public StompSubscription subscribe(StompClientConnection connection) {
        return new ActiveMqSubscription(connection, request, subscribe);
    }

    /** A message that an earlier run refused is now among the first. Refusing it here costs it no delivery attempt. */
    @Override
    public void requireWholeMessages() {
        browser.browse(
                selector,
                (int) Math.min(request.limit(), ReadRequest.FEW),
                frame -> types.requireText(mapping.message(frame), 0, 0));
    }

    @Override
    public Message admit(Frame frame, Message message, StompSubscription subscription) {
        mapping.requireBody(frame, request);
        types.requireText(message, subscription);
        return message;
    }

    @Override
    public UsedAttempts usedAttempts(Frame frame, Delivery delivery) {
        return UsedAttempts.of(failures.getOrDefault(frame.header("message-id", ""), unlistedFailures));
    }

    /**
     * Republishing turns typed properties into text. That is allowed only when the message would otherwise be dropped,
     * which takes {@code --force}.
     */
    @Override
    public boolean mayRepublish(Message message, UsedAttempts usedAttempts) {
        boolean hasBody = message.body().length > 0 || message.properties().header(BodyType.HEADER) != null;
        return hasBody && (!PropertyTypeCheck.mayHaveTypes(message) || isNearlyUsed(usedAttempts.failures()));
    }

    @Override
    public OptionalLong depth() {
        return counts().map(queue -> OptionalLong.of(queue.messages())).orElse(OptionalLong.empty());
    }

    @Override
    public OptionalLong otherConsumers(StompSubscription subscription) {
        return counts().map(queue -> OptionalLong.of(Math.max(0, queue.consumers() - subscription.consumers())))
                .orElse(OptionalLong.empty());
    }

    @Override
    public OptionalLong waiting(StompSubscription subscription) {
        long held = subscription.holding();
        Optional<ActiveMqQueue> counts = counts();
        if (counts.isPresent() && (selector == null || counts.get().waiting(held) == 0)) {
            return OptionalLong.of(counts.get().waiting(held));
        }
        if (!browses) {
            return OptionalLong.empty();
        }
        return selector == null ? OptionalLong.of(beyond(held)) : waitingForSelector(held);
    }

    private long beyond(long held) {
        return Math.max(0, browser.browse(selector, Math.toIntExact(held + 1), frame -> {}) - held);
    }

    /**
     * A selector sees only the messages that the broker has loaded from its store, so this browses for a while to load
     * more.
     */
    private OptionalLong waitingForSelector(long held) {
        for (Deadline spell = Deadline.after(PAGING_TIME); !spell.passed(); ) {
            OptionalLong unpaged = notPagedIn();
            long matches = beyond(held);
            if (matches > 0 || unpaged.orElse(1) == 0) {
                return OptionalLong.of(matches);
            }
            if (unpaged.isEmpty() && ++browsesWithoutJolokia >= MAX_BROWSES_WITHOUT_JOLOKIA) {
                return unpaged;
            }
        }
        return OptionalLong.of(1);
    }

    private OptionalLong notPagedIn() {
        try {
            if (beans().isPresent()) {
                return OptionalLong.of(beans().get().notPagedIn(request.from().name()));
            }
        } catch (Failure notAllowed) {
            // Jolokia's policy may forbid operations, and a browse can still tell.
        }
        AtomicLong bytes = new AtomicLong();
        return browsesWithoutJolokia == 0
                        && browser.browse(null, BROWSE_LIMIT, frame -> bytes.addAndGet(frame.body().length))
                                < BROWSE_LIMIT
                        && bytes.get() < BROWSE_BYTES
                ? OptionalLong.of(0)
                : OptionalLong.empty();
    }

    @Override
    public void idle(StompSubscription subscription) {
        if (selector != null && browses && !searched) {
            searched = waitingForSelector(subscription.holding()).orElse(0) == 0;
        }
    }

    private Optional<ActiveMqQueue> counts() {
        try {
            return beans().flatMap(found -> found.queue(request.from().name()));
        } catch (Failure withoutJolokia) {
            beans = Optional.empty();
            return Optional.empty();
        }
    }

    private Optional<JolokiaBeans> beans() {
        if (!soughtJolokia) {
            soughtJolokia = true;
            beans = dialect.beans();
        }
        return beans;
    }
}
