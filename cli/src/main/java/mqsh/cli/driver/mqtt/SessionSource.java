package mqsh.cli.driver.mqtt;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import mqsh.model.Message;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Reason;
import org.jspecify.annotations.Nullable;

/** A lasting session or a shared subscription, where a PUBACK removes a message that nobody else gets. */
final class SessionSource implements Source {
    /** Silence says something only after the broker has kept answering for so long, and so often. */
    private static final Duration QUIET_TIME = Duration.ofMillis(1500);

    private static final int QUIET_ANSWERS = 4;

    private static final Duration BETWEEN_ROUND_TRIPS = Duration.ofMillis(500);

    /** The shortest silence that counts as a pause in the flow of messages. */
    private static final Duration PAUSE = Duration.ofMillis(10);

    private final MqttLink link;
    private final ReadRequest request;
    private final String filter;
    private final Unkept unkept;
    private final Runnable onClose;
    private final Map<Long, Integer> packetIdsByTag = new HashMap<>();
    private final Map<Long, Message> unkeptInHand = new LinkedHashMap<>();

    /** Of {@link #acknowledged}, those that the broker is known to have read. */
    private final AtomicLong confirmed = new AtomicLong();

    private final CatchUpWatch catchUp = new CatchUpWatch();

    private int mostInHand = 1;
    private long lastTag;
    private long acknowledged;
    private long takenUnkept;

    /** The broker's window is not told, but it is at least this. */
    private int mostHeld;

    private int quietAnswers;
    private Deadline quietEnough = Deadline.after(QUIET_TIME);
    private Deadline nextRoundTrip = Deadline.after(Duration.ZERO);
    private boolean caughtUp;
    private boolean closed;

    SessionSource(MqttLink link, ReadRequest request, String filter, Unkept unkept, Runnable onClose) {
        this.link = link;
        this.request = request;
        this.filter = filter;
        this.unkept = unkept;
        this.onClose = onClose;
    }

    /** The broker's window is fixed when connecting, so what it sends beyond this waits in the inbox. */
    @Override
    public void fetchAhead(int most) {
        mostInHand = most;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        if (packetIdsByTag.size() + unkeptInHand.size() >= mostInHand || caughtUp) {
            return null;
        }
        MqttInbox.Arrival arrival = awaitArrival(wait);
        while (arrival != null && passesOver(arrival)) {
            arrival = TopicSource.nextArrival(link, Duration.ZERO);
        }
        if (arrival == null) {
            return null;
        }

        String topic = arrival.publication().topic();
        Message message = TopicSource.messageOf(arrival.publication());
        if (!Topics.mayMatch(filter, topic)) {
            throw new RefusedException("the session '" + link.identity.clientId() + "' also has a message for topic '"
                    + topic
                    + "', which " + request.from() + " does not match, and MQTT cannot read past it. It was left."
                    + " To take all that the session has, use topic://# with --all, dump or move");
        }
        lastTag++;
        catchUp.delivered();
        if (arrival.packetId() == 0) {
            unkeptInHand.put(lastTag, message);
        } else {
            packetIdsByTag.put(lastTag, arrival.packetId());
            mostHeld = Math.max(mostHeld, packetIdsByTag.size());
        }
        quietAnswers = 0;
        return new Delivery(
                null,
                message,
                arrival.again(),
                lastTag,
                request.span() == ReadRequest.Span.BACKLOG ? 0 : arrival.atMillis());
    }

    /** While it waits for a backlog with nothing unacknowledged, it looks for the pauses that show that the backlog has ended. */
    private MqttInbox.@Nullable Arrival awaitArrival(Duration wait) {
        if (request.span() != ReadRequest.Span.BACKLOG || wait.compareTo(PAUSE) <= 0 || !packetIdsByTag.isEmpty()) {
            return TopicSource.nextArrival(link, wait);
        }
        MqttInbox.Arrival arrival = TopicSource.nextArrival(link, PAUSE);
        if (arrival == null && TopicSource.arrivedByNow(link).isEmpty()) {
            catchUp.paused();
            caughtUp = catchUp.hasCaughtUp();
        }
        if (caughtUp) {
            request.notices()
                    .accept(
                            request.from() + " sent only a trickle for " + Durations.format(CatchUpWatch.PERIOD)
                                    + ", which was taken for the end of its backlog. The broker does not say whether more messages wait");
            return null;
        }
        return arrival != null ? arrival : TopicSource.nextArrival(link, wait.minus(PAUSE));
    }

    private boolean passesOver(MqttInbox.Arrival arrival) {
        if (arrival.packetId() != 0) {
            // Once the connection is lost, only what the broker will not send again is worth taking.
            return link.loss() != null;
        }
        if (Topics.mayMatch(filter, arrival.publication().topic())) {
            return false;
        }
        unkept.add(TopicSource.messageOf(arrival.publication()));
        return true;
    }

    @Override
    public boolean exhausted() {
        return caughtUp;
    }

    @Override
    public void acknowledge(Delivery delivery) {
        if (mayBeFull()) {
            quietAnswers = 0;
        }
        Integer packetId = packetIdsByTag.remove(delivery.tag());
        if (packetId == null) {
            unkeptInHand.remove(delivery.tag());
            takenUnkept++;
        } else {
            link.send(Packets.puback(packetId, Reason.SUCCESS));
            acknowledged++;
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A failure shows when the source is next read, or closed.
    public void flush() {
        long sent = acknowledged;
        if (sent > confirmed.get() && nextRoundTrip.passed()) {
            nextRoundTrip = Deadline.after(BETWEEN_ROUND_TRIPS);
            link.roundTrip().thenRun(() -> confirmed.accumulateAndGet(sent, Math::max));
        }
        link.push();
    }

    /** A broker whose window is full is silent, however much waits. */
    @Override
    public OptionalLong waiting() {
        OptionalLong arrived = TopicSource.arrivedByNow(link);
        if (arrived.isPresent() || mayBeFull()) {
            return OptionalLong.of(arrived.orElse(1));
        }
        if (quietAnswers++ == 0) {
            quietEnough = Deadline.after(QUIET_TIME);
        }
        return quietAnswers >= QUIET_ANSWERS && quietEnough.passed() ? arrived : OptionalLong.of(1);
    }

    @Override
    public long confirmedRemovals() {
        return confirmed.get() + takenUnkept;
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        unkeptInHand.values().forEach(unkept::add);
        link.inbox.close();
        try {
            if (acknowledged > confirmed.get()) {
                link.await(link.roundTrip());
            }
        } finally {
            try {
                link.close();
            } finally {
                onClose.run();
            }
        }
    }

    private boolean mayBeFull() {
        return !packetIdsByTag.isEmpty() && packetIdsByTag.size() >= mostHeld;
    }
}
