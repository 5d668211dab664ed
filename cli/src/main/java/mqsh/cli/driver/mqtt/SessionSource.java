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

/**
 * Reads a persistent session or a shared subscription. Nobody else gets these messages, so each is acknowledged only
 * when it is safe.
 */
final class SessionSource implements Source {
    /**
     * Silence may mean the end only after the broker has kept answering for this long, and {@link #QUIET_ANSWERS}
     * times.
     */
    private static final Duration QUIET_TIME = Duration.ofMillis(1500);

    private static final int QUIET_ANSWERS = 4;

    private static final Duration BETWEEN_ROUND_TRIPS = Duration.ofMillis(500);

    /** The shortest silence that counts as a pause in the flow of messages. */
    private static final Duration PAUSE = Duration.ofMillis(10);

    private final MqttClientConnection connection;
    private final ReadRequest request;
    private final String filter;
    private final Qos0Rescue rescue;
    private final Runnable onClose;
    private final Map<Long, Integer> packetIdsByTag = new HashMap<>();
    private final Map<Long, Message> qos0InHand = new LinkedHashMap<>();

    /** How many of the PUBACKs the broker is known to have read. */
    private final AtomicLong confirmed = new AtomicLong();

    private final CatchUpWatch catchUp = new CatchUpWatch();

    private int mostInHand = 1;
    private long lastTag;
    private long acknowledged;
    private long takenAtQos0;

    /**
     * The most messages that were unacknowledged at once. The broker does not tell its window, which is at least this
     * large.
     */
    private int mostHeld;

    private int quietAnswers;
    private Deadline quietEnough = Deadline.after(QUIET_TIME);
    private Deadline nextRoundTrip = Deadline.after(Duration.ZERO);
    private boolean caughtUp;
    private boolean closed;

    SessionSource(
            MqttClientConnection connection, ReadRequest request, String filter, Qos0Rescue rescue, Runnable onClose) {
        this.connection = connection;
        this.request = request;
        this.filter = filter;
        this.rescue = rescue;
        this.onClose = onClose;
    }

    /** The broker's window is fixed at CONNECT, so messages beyond this number wait in the inbox. */
    @Override
    public void fetchAhead(int most) {
        mostInHand = most;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        if (packetIdsByTag.size() + qos0InHand.size() >= mostInHand || caughtUp) {
            return null;
        }
        MqttInbox.Arrival arrival = awaitArrival(wait);
        while (arrival != null && passesOver(arrival)) {
            arrival = TopicSource.nextArrival(connection, Duration.ZERO);
        }
        if (arrival == null) {
            return null;
        }

        String topic = arrival.publication().topic();
        Message message = TopicSource.messageOf(arrival.publication());
        if (!Topics.mayMatch(filter, topic)) {
            throw new RefusedException("the session '" + connection.identity.clientId()
                    + "' also has a message for topic '"
                    + topic
                    + "', which " + request.from() + " does not match, and MQTT cannot read past it. It was left."
                    + " To take all that the session has, use topic://# with --all, dump or move");
        }
        lastTag++;
        catchUp.delivered();
        if (arrival.packetId() == 0) {
            qos0InHand.put(lastTag, message);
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
            return TopicSource.nextArrival(connection, wait);
        }
        MqttInbox.Arrival arrival = TopicSource.nextArrival(connection, PAUSE);
        if (arrival == null && TopicSource.arrivedByNow(connection).isEmpty()) {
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
        return arrival != null ? arrival : TopicSource.nextArrival(connection, wait.minus(PAUSE));
    }

    private boolean passesOver(MqttInbox.Arrival arrival) {
        if (arrival.packetId() != 0) {
            // After the connection is lost, a QoS 1 message cannot be acknowledged, and the broker will send it again.
            return connection.loss() != null;
        }
        if (Topics.mayMatch(filter, arrival.publication().topic())) {
            return false;
        }
        rescue.add(TopicSource.messageOf(arrival.publication()));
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
            qos0InHand.remove(delivery.tag());
            takenAtQos0++;
        } else {
            connection.send(Packets.puback(packetId, Reason.SUCCESS));
            acknowledged++;
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A failure shows when the source is next read, or closed.
    public void flush() {
        long sent = acknowledged;
        if (sent > confirmed.get() && nextRoundTrip.passed()) {
            nextRoundTrip = Deadline.after(BETWEEN_ROUND_TRIPS);
            connection.roundTrip().thenRun(() -> confirmed.accumulateAndGet(sent, Math::max));
        }
        connection.push();
    }

    /** While the window may be full, silence proves nothing, so this reports that a message waits. */
    @Override
    public OptionalLong waiting() {
        OptionalLong arrived = TopicSource.arrivedByNow(connection);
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
        return confirmed.get() + takenAtQos0;
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        qos0InHand.values().forEach(rescue::add);
        connection.inbox.close();
        try {
            if (acknowledged > confirmed.get()) {
                connection.await(connection.roundTrip());
            }
        } finally {
            try {
                connection.close();
            } finally {
                onClose.run();
            }
        }
    }

    private boolean mayBeFull() {
        return !packetIdsByTag.isEmpty() && packetIdsByTag.size() >= mostHeld;
    }
}
