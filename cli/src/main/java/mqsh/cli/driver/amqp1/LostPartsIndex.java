package mqsh.cli.driver.amqp1;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mqsh.cli.driver.Delivery;
import mqsh.model.DeathMarks;
import mqsh.model.InvalidValueException;
import mqsh.model.MessageProperties;

/** What looks over AMQP 0-9-1 have shown of a queue's messages: for each fingerprint, the parts that conversion loses. */
final class LostPartsIndex {

    /** The messages that share a fingerprint. */
    private static final class Alike {
        /** Two that differ are enough to show a doubt. A difference in {@code x-death} alone may turn out not to matter. */
        final Map<MessageProperties, Set<MessageProperties>> lostParts = new HashMap<>();

        int unclaimed;
    }

    private final Map<String, Alike> byFingerprint = new HashMap<>();

    void add(Delivery delivery) {
        try {
            MessageProperties lost =
                    BrokerConversion.lostParts(delivery.message().properties());
            Alike alike = byFingerprint.computeIfAbsent(
                    BrokerConversion.fingerprint(delivery.message()), unused -> new Alike());
            Set<MessageProperties> sameButForDeaths = alike.lostParts.size() < 2
                    ? alike.lostParts.computeIfAbsent(
                            lost.withHeader(DeathMarks.X_DEATH, null), unused -> new HashSet<>())
                    : null;
            if (sameButForDeaths != null && sameButForDeaths.size() < 2) {
                sameButForDeaths.add(lost);
            }
            alike.unclaimed++;
        } catch (InvalidValueException unreadableHeaders) {
            // Without an original, the message is refused.
        }
    }

    /** The lost parts of each original that a message with this fingerprint may have. Empty if none was seen. */
    Stream<MessageProperties> candidates(String fingerprint) {
        Alike alike = byFingerprint.get(fingerprint);
        return alike == null ? Stream.of() : alike.lostParts.values().stream().flatMap(Set::stream);
    }

    /** One look at a message vouches for one delivery. */
    void claim(String fingerprint) {
        byFingerprint.computeIfPresent(fingerprint, (unused, alike) -> --alike.unclaimed == 0 ? null : alike);
    }

    void clear() {
        byFingerprint.clear();
    }
}
