package mqsh.cli.pipeline;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ForwardingSource;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.safety.LimitProximity;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import org.jspecify.annotations.Nullable;

/**
 * Uses up as few of a queue's delivery attempts as it can, on any broker. It prefetches only as many messages as
 * {@link SlowStart} allows, and refuses to hold a message that is near its delivery limit. A message that a requeue
 * would push past that limit is published again instead. {@link LimitProximity} has the thresholds.
 */
public final class AttemptBudget extends ForwardingSource {

    /**
     * On a queue without a delivery limit a requeue is harmless, so a browse or a filter starts with a larger prefetch.
     */
    private static final int FIRST_PREFETCH_WITHOUT_LIMIT = 16;

    private record Held(Delivery delivery, UsedAttempts usedAttempts) {}

    private final ReadRequest request;
    private final Republisher republisher;
    private final SlowStart slowStart;
    private final Map<Long, Held> unsettled = new LinkedHashMap<>();
    private final List<Delivery> toRepublish = new ArrayList<>();
    private int prefetch = 1;

    /**
     * How many messages were still in the output pipe at the last flush. They are added to the prefetch, because the
     * pipe's reader may wait for more.
     */
    private int inPipe;

    private boolean mayHavePrefetched;
    private boolean lastAllowsBatches = true;
    private long handedOutNanos;

    public AttemptBudget(Source source, ReadRequest request, Broker broker) {
        super(source);
        this.request = request;
        this.republisher = new Republisher(broker, request);
        boolean requeuesWithoutLimit =
                request.mode().requeues() && !source.attempts().isLimited();
        this.slowStart = new SlowStart(
                requeuesWithoutLimit ? FIRST_PREFETCH_WITHOUT_LIMIT : 1, request.span() == ReadRequest.Span.LISTEN);
        this.mayHavePrefetched = request.mode() != ReadRequest.Mode.TAKE;
        updatePrefetch();
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        countWork();
        boolean full = unsettled.size() >= prefetch;
        Delivery delivery = source.next(full ? Duration.ZERO : wait);
        if (delivery != null) {
            admit(delivery);
        }
        handedOutNanos = System.nanoTime();
        return delivery;
    }

    private void admit(Delivery delivery) {
        UsedAttempts usedAttempts = source.usedAttempts(delivery);
        unsettled.put(delivery.tag(), new Held(delivery, usedAttempts));
        lastAllowsBatches =
                usedAttempts.failures() == 0 || LimitProximity.allowsBatches(usedAttempts, source.attempts());
        if (lastAllowsBatches) {
            return;
        }
        mayHavePrefetched = true;
        LimitProximity risk = LimitProximity.of(usedAttempts, source.attempts());
        if (risk != LimitProximity.LOW) {
            slowStart.forgetSkipped();
        }
        slowStart.restartAt(1);
        updatePrefetch();
        if (risk == LimitProximity.PAST_LIMIT && !request.mode().takes()) {
            unsettled.remove(delivery.tag());
            republisher.republish(List.of(delivery), source);
        } else {
            LimitProximity.requireAttemptsLeft(usedAttempts, source.attempts(), request);
        }
    }

    @Override
    public void acknowledge(Delivery delivery) {
        settle(delivery);
        source.acknowledge(delivery);
    }

    @Override
    public void skip(Delivery delivery) {
        Held held = settle(delivery);
        if (held == null) {
            return;
        }
        if (LimitProximity.of(held.usedAttempts(), source.attempts()) == LimitProximity.PAST_LIMIT) {
            republisher.republish(List.of(held.delivery()), source);
        } else {
            keepIfNearLimit(held);
            source.skip(delivery);
            if (source.attempts().requeueIsFree()
                    && !LimitProximity.allowsBatches(UsedAttempts.NONE, source.attempts())) {
                slowStart.countSkipped();
                updatePrefetch();
            }
        }
    }

    private @Nullable Held settle(Delivery delivery) {
        Held held = unsettled.remove(delivery.tag());
        if (inPipe > unsettled.size()) {
            inPipe = unsettled.size();
            updatePrefetch();
        }
        if (held != null && slowStart.settle(delivery.message().body().length) && mayBatch()) {
            countWork();
            slowStart.resize();
            updatePrefetch();
        }
        return held;
    }

    private boolean mayBatch() {
        return lastAllowsBatches
                && (request.limit() > ReadRequest.FEW || request.mode().requeues())
                && LimitProximity.allowsBatches(UsedAttempts.NONE, source.attempts());
    }

    private void countWork() {
        if (handedOutNanos != 0) {
            long now = System.nanoTime();
            slowStart.worked(now - handedOutNanos);
            handedOutNanos = now;
        }
    }

    @Override
    public void flush() {
        inPipe = unsettled.size();
        updatePrefetch();
        source.flush();
    }

    private void updatePrefetch() {
        int window = slowStart.window();
        int ahead = Math.min(ReadRequest.MAX_HELD, inPipe + Math.max(window, lastAllowsBatches ? inPipe : 0));
        if (ahead != prefetch) {
            prefetch = ahead;
            mayHavePrefetched = true;
            source.fetchAhead(ahead);
        }
    }

    private void keepIfNearLimit(Held held) {
        if (LimitProximity.forbidsRequeue(held.usedAttempts(), source.attempts())
                && source.mayRepublish(held.delivery(), held.usedAttempts())) {
            toRepublish.add(held.delivery());
        }
    }

    @Override
    public void close() {
        try (republisher) {
            if ((mayHavePrefetched || !unsettled.isEmpty()) && source.attempts().isLimited()) {
                unsettled.values().forEach(this::keepIfNearLimit);
                source.drainPrefetched(delivery -> keepIfNearLimit(new Held(delivery, source.usedAttempts(delivery))));
                republisher.republish(toRepublish, source);
            }
        } catch (UnreachableException lost) {
            // The broker has requeued everything already, and closing the source reports what that leaves in doubt.
        } catch (Failure failure) {
            request.notices().accept(failure.getMessage());
        } finally {
            source.close();
        }
    }
}
