package mqsh.cli.command.message.resend;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Notices;
import mqsh.cli.pipeline.Sources;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** The messages that a command was to send again and left where they are, by why. */
public final class LeftInSource {
    private static final int MOST_NAMED = 8;

    /** What a message's staying means for the command. */
    public enum Kind {
        NO_ORIGIN(false, "To send them somewhere, add --to DEST"),
        NO_QUEUE(true, "To send them all the same, add --create or --to DEST"),
        DAMAGED(false, ""),
        DECLINED(false, ""),
        FAULT(true, "");

        private final boolean alwaysFails;
        private final String advice;

        Kind(boolean alwaysFails, String advice) {

            this.alwaysFails = alwaysFails;
            this.advice = advice;
        }

        private Failure failure(String message) {
            return this == NO_ORIGIN || this == NO_QUEUE ? new NotFoundException(message) : new UsageException(message);
        }
    }

    private final Map<String, Long> byWhy = new LinkedHashMap<>();
    private final Map<Kind, Long> byKind = new EnumMap<>(Kind.class);
    private String firstFault = "";
    private @Nullable String whyNoneMayStay;
    private long lastTag = -1;

    /**
     * For a pump's filter, so it returns false.
     *
     * @param why follows "N messages"
     */
    public boolean leave(Delivery delivery, Kind kind, String why) {
        byWhy.merge(why, 1L, Long::sum);
        byKind.merge(kind, 1L, Long::sum);
        lastTag = delivery.tag();
        if (whyNoneMayStay != null) {
            throw kind.failure(
                    "stopped at the first message that must stay. To go on past it is refused: " + whyNoneMayStay);
        }
        return false;
    }

    /** The same, where each message may have a fault of its own. The first is reported. */
    boolean leave(Delivery delivery, String why, String fault) {
        firstFault = firstFault.isEmpty() ? fault : firstFault;
        return leave(delivery, Kind.FAULT, why);
    }

    /** Whether this is the message that was left last. */
    boolean has(Delivery delivery) {
        return delivery.tag() == lastTag;
    }

    public long count() {
        return byKind.values().stream().mapToLong(Long::longValue).sum();
    }

    public long count(Kind kind) {
        return byKind.getOrDefault(kind, 0L);
    }

    /**
     * Opens the source for a run that takes every message but those that it must leave. Where putting messages back does
     * harm, it is a plain move, which ends at the first such message.
     */
    Source read(Broker broker, ReadRequest request) {
        try {
            return Sources.open(broker, request);
        } catch (RefusedException | UnsupportedException refusal) {
            whyNoneMayStay = refusal.getMessage();
            return Sources.open(broker, request.withMode(ReadRequest.Mode.TAKE));
        }
    }

    /** A sentence for a failure's message; empty if none was left. */
    String account() {
        return byWhy.isEmpty() ? "" : "Left " + reasons();
    }

    /** Says what was left. That fails the command if it was for a fault, or if nothing was sent. */
    public void conclude(Notices notices, long sent) {
        if (byWhy.isEmpty()) {
            return;
        }
        Optional<Kind> failing = byKind.keySet().stream()
                .filter(kind -> kind.alwaysFails || sent == 0)
                .min(Comparator.comparing(kind -> !kind.alwaysFails));
        if (failing.isPresent()) {
            throw failing.get().failure("left " + reasons());
        }
        notices.warn("left " + reasons());
    }

    private String reasons() {
        String each = byWhy.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_NAMED)
                .map(why -> (byWhy.size() == 1 ? "" : why.getValue() + " ") + why.getKey())
                .collect(Collectors.joining(
                        "; ", byWhy.size() == 1 ? " " : ": ", byWhy.size() > MOST_NAMED ? "; and more" : ""));
        String advice = byKind.keySet().stream()
                .filter(kind -> !kind.advice.isEmpty())
                .findFirst()
                .map(kind -> ". " + kind.advice)
                .orElse("");
        return Words.messages(count()) + each + (firstFault.isEmpty() ? "" : ". The first: " + firstFault) + advice;
    }
}
