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

/** Counts, by reason, the messages that a command could not send and left in their source. */
public final class LeftInSource {
    private static final int MOST_NAMED = 8;

    /** Why a message was left, which decides the exit status and the advice. */
    public enum Kind {
        NO_ORIGIN(false, "To send them somewhere, add --to DEST"),
        NO_QUEUE(true, "To send them anyway, add --create or --to DEST"),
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

    private final Map<String, Long> byReason = new LinkedHashMap<>();
    private final Map<Kind, Long> byKind = new EnumMap<>(Kind.class);
    private String firstFault = "";
    private @Nullable String whyCannotSkip;
    private long lastTag = -1;

    /**
     * Records that the message is left. It always returns false, which is the answer for a pump's filter.
     *
     * @param why worded to follow "N messages"
     */
    public boolean leave(Delivery delivery, Kind kind, String why) {
        byReason.merge(why, 1L, Long::sum);
        byKind.merge(kind, 1L, Long::sum);
        lastTag = delivery.tag();
        if (whyCannotSkip != null) {
            throw kind.failure(
                    "stopped at the first message that must stay, because mqsh cannot skip it here: " + whyCannotSkip);
        }
        return false;
    }

    /** Records a message on which the transform failed. Only the first {@code fault} is reported. */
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
     * Opens the source so that messages can be skipped. If requeueing would harm this queue, it is opened for a plain
     * move instead, and the run stops at the first message that must be left.
     */
    Source read(Broker broker, ReadRequest request) {
        try {
            return Sources.open(broker, request);
        } catch (RefusedException | UnsupportedException refusal) {
            whyCannotSkip = refusal.getMessage();
            return Sources.open(broker, request.withMode(ReadRequest.Mode.TAKE));
        }
    }

    /** A sentence for a failure's message; empty if none was left. */
    String account() {
        return byReason.isEmpty() ? "" : "Left " + reasons();
    }

    /**
     * Reports what was left. The command fails if a message was left for a fault or a missing queue, or if nothing was
     * sent.
     */
    public void conclude(Notices notices, long sent) {
        if (byReason.isEmpty()) {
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
        String each = byReason.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_NAMED)
                .map(why -> (byReason.size() == 1 ? "" : why.getValue() + " ") + why.getKey())
                .collect(Collectors.joining(
                        "; ", byReason.size() == 1 ? " " : ": ", byReason.size() > MOST_NAMED ? "; and more" : ""));
        String advice = byKind.keySet().stream()
                .filter(kind -> !kind.advice.isEmpty())
                .findFirst()
                .map(kind -> ". " + kind.advice)
                .orElse("");
        return Words.messages(count()) + each + (firstFault.isEmpty() ? "" : ". The first: " + firstFault) + advice;
    }
}
