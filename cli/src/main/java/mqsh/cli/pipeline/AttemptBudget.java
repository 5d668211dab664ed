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
import mqsh.cli.driver.safety.Risk;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import org.jspecify.annotations.Nullable;

/**
 * Spends as few of a queue's delivery attempts as it can, on any broker. It fetches ahead only as far as
 * {@link SlowStart} allows, refuses to hold a message that is near its limit, and has one that would not survive being
 * put back published anew. See {@link Risk} for the thresholds.
 */
public final class AttemptBudget extends ForwardingSource {

    /** Where no attempts are counted, a look need not begin with one message. */
    private static final int FIRST_OF_A_FREE_LOOK = 16;

    /** A look may fetch this fraction of what it holds anyway, which adds little to what a kill would cost. */
    private static final int LOOK_DIVISOR = 8;

    private record Held(Delivery delivery, UsedAttempts wear) {}

    private final ReadRequest request;
    private final Renewal renewal;
    private final SlowStart slowStart;
    private final Map<Long, Held> unsettled = new LinkedHashMap<>();
    private final List<Delivery> toRenew = new ArrayList<>();
    private int fetchingAhead = 1;

    /** Those that the sink had not made safe when it was flushed: they wait in a pipe, whose reader may want more. */
    private int parked;

    /** Those that were skipped since the last worn one, under a limit too low for {@link SlowStart} to grow. */
    private int lookedPast;

    private boolean mayHoldUnseen;
    private boolean lastAllowsBatches = true;
    private long handedOutNanos;

    public AttemptBudget(Source source, ReadRequest request, Broker broker) {
        super(source);
        this.request = request;
        this.renewal = new Renewal(broker, request);
        boolean freeLook = request.mode().looks() && !source.attempts().isLimited();
        this.slowStart = new SlowStart(freeLook ? FIRST_OF_A_FREE_LOOK : 1, request.span() == ReadRequest.Span.LISTEN);
        this.mayHoldUnseen = request.mode() != ReadRequest.Mode.TAKE;
        tellSource();
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        countWork();
        boolean full = unsettled.size() >= fetchingAhead;
        Delivery delivery = source.next(full ? Duration.ZERO : wait);
        if (delivery != null) {
            admit(delivery);
        }
        handedOutNanos = System.nanoTime();
        return delivery;
    }

    private void admit(Delivery delivery) {
        UsedAttempts wear = source.wear(delivery);
        unsettled.put(delivery.tag(), new Held(delivery, wear));
        lastAllowsBatches = wear.failures() == 0 || Risk.allowsBatches(wear, source.attempts());
        if (lastAllowsBatches) {
            return;
        }
        mayHoldUnseen = true;
        Risk risk = Risk.of(wear, source.attempts());
        lookedPast = risk == Risk.LOW ? lookedPast : 0;
        slowStart.restartAt(1);
        tellSource();
        if (risk == Risk.PAST_LIMIT && !request.mode().takes()) {
            unsettled.remove(delivery.tag());
            renewal.renew(List.of(delivery), source);
        } else {
            Risk.requireBearable(wear, source.attempts(), request);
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
        if (Risk.of(held.wear(), source.attempts()) == Risk.PAST_LIMIT) {
            renewal.renew(List.of(held.delivery()), source);
        } else {
            keepIfWorn(held);
            source.skip(delivery);
            if (source.attempts().putBackIsFree() && !Risk.allowsBatches(UsedAttempts.NONE, source.attempts())) {
                lookedPast++;
                tellSource();
            }
        }
    }

    private @Nullable Held settle(Delivery delivery) {
        Held held = unsettled.remove(delivery.tag());
        if (parked > unsettled.size()) {
            parked = unsettled.size();
            tellSource();
        }
        if (held != null && slowStart.settle(delivery.message().body().length) && mayBatch()) {
            countWork();
            slowStart.resize();
            tellSource();
        }
        return held;
    }

    private boolean mayBatch() {
        return lastAllowsBatches
                && (request.limit() > ReadRequest.FEW || request.mode().looks())
                && Risk.allowsBatches(UsedAttempts.NONE, source.attempts());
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
        parked = unsettled.size();
        tellSource();
        source.flush();
    }

    private void tellSource() {
        int window = Math.max(slowStart.window(), Integer.highestOneBit(lookedPast / LOOK_DIVISOR));
        int ahead = Math.min(ReadRequest.MAX_HELD, parked + Math.max(window, lastAllowsBatches ? parked : 0));
        if (ahead != fetchingAhead) {
            fetchingAhead = ahead;
            mayHoldUnseen = true;
            source.fetchAhead(ahead);
        }
    }

    private void keepIfWorn(Held held) {
        if (Risk.forbidsPutBack(held.wear(), source.attempts()) && source.mayRenew(held.delivery(), held.wear())) {
            toRenew.add(held.delivery());
        }
    }

    @Override
    public void close() {
        try (renewal) {
            if ((mayHoldUnseen || !unsettled.isEmpty()) && source.attempts().isLimited()) {
                unsettled.values().forEach(this::keepIfWorn);
                source.recall(delivery -> keepIfWorn(new Held(delivery, source.wear(delivery))));
                renewal.renew(toRenew, source);
            }
        } catch (Failure failure) {
            // A lost connection has put everything back already, and closing the source reports what that leaves in
            // doubt.
            if (!(failure instanceof UnreachableException)) {
                request.notices().accept(failure.getMessage());
            }
        } finally {
            source.close();
        }
    }
}
