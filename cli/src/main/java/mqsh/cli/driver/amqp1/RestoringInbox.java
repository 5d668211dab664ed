package mqsh.cli.driver.amqp1;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.SectionFields;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.driver.safety.LimitProximity;
import mqsh.cli.error.Failure;
import mqsh.cli.error.LossyReadException;
import mqsh.cli.error.RefusedException;
import mqsh.model.MessageProperties;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.jspecify.annotations.Nullable;

/**
 * Gives a message back what RabbitMQ dropped when it converted it from AMQP 0-9-1. RabbitMQ does not mark such a
 * message. So when one arrives that may be converted, all that has arrived is released, looked at over AMQP 0-9-1, and
 * fetched again. A message that cannot be checked in this way is refused.
 */
final class RestoringInbox extends LinkInbox {
    /** After so many rounds in a row that did not find the first message, mqsh gives up. Each looks twice as far. */
    private static final int MAX_ROUNDS = 12;

    /** How far to look where another consumer could take a message and leave its twin. */
    private static final int LOOK_FOR_TWINS = 32;

    private static final String DROPS =
            "if it was published over AMQP 0-9-1, RabbitMQ drops its table and array headers for AMQP 1.0";
    private static final String INSTEAD = "Read the queue over amqp://";

    private final RabbitMqReadTarget queue;

    private final LostPartsIndex originals = new LostPartsIndex();

    /** By fingerprint, how many messages were on their first delivery when they were released for browsing. */
    private final Map<String, Integer> firstDeliveries = new HashMap<>();

    private @Nullable Amqp091Browser browser;
    private @Nullable String unreachable;
    private long released;
    private boolean contested;
    private boolean warned;
    private @Nullable RefusedException owed;

    RestoringInbox(ClientLink link, RabbitMqReadTarget queue, ReadRequest request) {
        super(link, queue, request, Mapping.RABBITMQ);
        this.queue = queue;
    }

    @Override
    @Nullable
    Received poll(Duration wait) {
        for (int round = 0; fill(round == 0 ? wait : Duration.ZERO); round++) {
            Received first = waiting.element();
            if (!BrokerConversion.mayHaveMade(first.incoming().sections())) {
                return take(first.delivery().message().properties());
            }
            // The check takes time, and a connection that is lost meanwhile costs the message an attempt.
            LimitProximity.requireAttemptsLeft(
                    target.usedAttempts(first.delivery(), first.incoming().failures()), target.attempts(), request);
            Received checked = check(first, round);
            if (checked != null) {
                return checked;
            }
            if (round == 0) {
                originals.clear();
            }
            fetchAgainAfterBrowsing(round);
        }
        return null;
    }

    @Override
    long granted() {
        return super.granted() - released;
    }

    @Override
    void requireLastWhole() {
        RefusedException refusal = owed;
        owed = null;
        if (refusal != null) {
            throw refusal;
        }
    }

    /** Publishing a converted message again would lose its dropped parts for good, so that is the last resort. */
    @Override
    boolean mayRepublish(Delivery delivery, UsedAttempts usedAttempts) {
        MessageOutline sections =
                SectionFields.outlineOf(delivery.message().properties().protocolFields(Mapping.PROTOCOL));
        if (sections == null || !BrokerConversion.mayHaveMade(sections)) {
            return true;
        }
        boolean inDanger = target.attempts().assumed()
                || LimitProximity.of(usedAttempts, target.attempts()).compareTo(LimitProximity.NEARLY_USED) >= 0;
        if (inDanger) {
            warnOnce("to save a message in " + request.from()
                    + " from the delivery limit, mqsh publishes it again as it came: " + DROPS);
        }
        return inDanger;
    }

    private void warnOnce(String warning) {
        if (!warned) {
            warned = true;
            request.notices().accept(warning);
        }
    }

    /** Null if the message must be browsed over AMQP 0-9-1. */
    private @Nullable Received check(Received first, int round) {
        MessageProperties converted = first.delivery().message().properties();
        String fingerprint = BrokerConversion.fingerprint(first.delivery().message());
        // A message that was looked at is no longer on its first delivery.
        Set<MessageProperties> possible = first.incoming().firstAcquirer()
                ? Set.of()
                : originals
                        .candidates(fingerprint)
                        .map(lost -> BrokerConversion.restore(converted, lost))
                        .collect(Collectors.toSet());
        if (possible.size() == 1) {
            originals.claim(fingerprint);
            return take(possible.iterator().next());
        }
        String harm = null;
        String obstacle = unreachable;
        if (obstacle == null) {
            try {
                harm = harmOfReleasing(first);
                obstacle = harm != null ? harm : obstacle(possible.size(), round);
            } catch (Failure failure) {
                if (!acceptsLoss()) {
                    throw failure.at("checking a message over AMQP 0-9-1");
                }
                unreachable = "AMQP 0-9-1 cannot be used (" + failure.getMessage() + ")";
                obstacle = unreachable;
            }
        }
        if (obstacle == null) {
            return null;
        }
        String problem = "mqsh cannot tell whether a message in " + request.from() + " is whole, because " + obstacle
                + ": " + DROPS;
        if (acceptsLoss()) {
            warnOnce(problem);
        } else if (harm != null) {
            owed = new LossyReadException(problem + ". mqsh read that message as it came, and stopped", INSTEAD);
        } else {
            throw new LossyReadException(problem, INSTEAD);
        }
        return take(converted);
    }

    private boolean acceptsLoss() {
        return request.force() || request.options().has(DriverOption.LOSSY);
    }

    private @Nullable String obstacle(int possibleOriginals, int round) {
        if (possibleOriginals > 1) {
            return "it differs from another only in parts that AMQP 1.0 does not show";
        }
        return round == MAX_ROUNDS
                ? "mqsh did not find it over AMQP 0-9-1"
                : browser().obstacle();
    }

    private @Nullable String harmOfReleasing(Received message) {
        return browser().harmOfReleasing(message.delivery().message().properties(), riskOf(message));
    }

    /** Nothing is asked over AMQP 0-9-1 until a message needs it. */
    private Amqp091Browser browser() {
        if (browser == null) {
            browser = queue.browser(request);
        }
        return browser;
    }

    /** Removes the first message, and shows it as it was before mqsh released it. */
    private Received take(MessageProperties properties) {
        Received first = waiting.remove();
        Delivery delivery = first.delivery();
        boolean wasFirstDelivery = false;
        if (!firstDeliveries.isEmpty()) {
            String fingerprint = BrokerConversion.fingerprint(delivery.message());
            wasFirstDelivery = firstDeliveries.containsKey(fingerprint);
            firstDeliveries.computeIfPresent(fingerprint, (unused, count) -> count == 1 ? null : count - 1);
        }
        forgetIfContested();
        return new Received(
                new Delivery(
                        delivery.queue(),
                        delivery.message()
                                .withProperties(wasFirstDelivery ? DeliveryCounts.without(properties) : properties),
                        delivery.redelivered() && !wasFirstDelivery,
                        delivery.tag(),
                        delivery.receivedMillis()),
                first.incoming(),
                first.settled());
    }

    /** What was looked at and did not come back has gone to another consumer. */
    private void forgetIfContested() {
        if (contested && waiting.isEmpty()) {
            originals.clear();
            firstDeliveries.clear();
        }
    }

    private void fetchAgainAfterBrowsing(int round) {
        link.drain(0);
        receiveAll();
        int arrived = waiting.size();
        Received first = waiting.element();
        RabbitMqManagement.Queue counts = queue.counts();
        contested = counts.consumers() > 1;
        fetchEarlierReleased(0);
        boolean nearLimit = holdsNearLimit();
        List<Received> kept = new ArrayList<>();
        List<Integer> ids = chooseReleased(kept);
        int wanted = Math.max(1, arrived - kept.size());
        try {
            if (contested && counts.ready() == 0) {
                handOver(ids, wanted);
            } else {
                release(ids);
                if (nearLimit || (round > 0 && queue.requeuesBehindEarlier() && !contested)) {
                    browseInBatches(riskOf(first) == LimitProximity.LOW ? arrived : 1, 1 << round);
                } else {
                    int reach = contested && first.delivery().redelivered()
                            ? Math.max(ids.size(), LOOK_FOR_TWINS)
                            : ids.size();
                    browseInBatches((int) Math.min(ReadRequest.MAX_HELD, (long) reach << round), 1);
                }
                link.addCredit(wanted);
            }
            link.drain(0);
            receiveAll();
            if (waiting.isEmpty() && !contested) {
                browser().requireNotDelayed();
            }
        } finally {
            waiting.addAll(kept);
        }
        forgetIfContested();
    }

    /** An idle consumer would get each message as soon as it is released, so the next reader is always there first. */
    private void handOver(List<Integer> ids, int wanted) {
        try (Source browse = browser().open(ids.size())) {
            release(ids);
            browser().read(browse, ids.size(), originals::add);
            link.addCredit(wanted);
            link.awaitEcho();
        }
    }

    /** Empties the inbox. The messages that would not survive a release go to {@code kept}. */
    private List<Integer> chooseReleased(List<Received> kept) {
        List<Integer> ids = new ArrayList<>();
        for (Received message; (message = waiting.poll()) != null; ) {
            if (harmOfReleasing(message) != null) {
                kept.add(message);
                continue;
            }
            ids.add(message.id());
            if (!message.delivery().redelivered()) {
                firstDeliveries.merge(
                        BrokerConversion.fingerprint(message.delivery().message()), 1, Integer::sum);
            }
        }
        return ids;
    }

    private void release(List<Integer> ids) {
        link.settle(ids, Released.getInstance());
        released += ids.size();
        link.awaitEcho();
    }

    /** A quorum queue requeues each batch behind the others, so batches that follow each other show different messages. */
    private void browseInBatches(int size, int lots) {
        for (int left = lots; left > 0; left--) {
            try (Source browse = browser().open(size)) {
                browser().read(browse, 0, originals::add);
            }
        }
    }
}
