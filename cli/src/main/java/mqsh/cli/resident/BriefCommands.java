package mqsh.cli.resident;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.command.ParsedLine;
import mqsh.cli.driver.Target;
import mqsh.cli.shell.CompletionCommand;
import org.jspecify.annotations.Nullable;

/**
 * The lines that the resident process may run. One that is not known here, or that lasts, starts a child, makes a file,
 * loads a user's jar or moves bulk data, gets a JVM of its own.
 */
public final class BriefCommands {
    enum Trait {
        /** The command neither shows nor affects client connections, so it may reuse a kept connection. */
        SHARES,
        /** At a terminal it may ask before it goes ahead. */
        ASKS,
        /** It waits for messages, and ends early if the reader of its output leaves. */
        WAITS,
        /** Its body may come from standard input. */
        READS,
        NO_BROKER
    }

    private static final Map<String, Set<Trait>> TRAITS = new HashMap<>();

    static {
        add(Set.of(Trait.SHARES), "send", "bind", "bindings", "route", "completion");
        add(Set.of(Trait.SHARES), "queue list", "queue show", "queue create");
        add(Set.of(Trait.SHARES), "exchange list", "exchange show", "exchange create");
        add(Set.of(Trait.SHARES), "topology show", "topology lint", "topology diff");
        add(Set.of(Trait.SHARES, Trait.WAITS), "receive", "peek");
        add(Set.of(Trait.SHARES, Trait.ASKS), "queue delete", "queue purge", "exchange delete", "unbind");
        add(Set.of(Trait.SHARES, Trait.NO_BROKER), "context list");
        add(Set.of(Trait.WAITS, Trait.READS), "request");
        add(Set.of(), "wait", "topic list", "topic show", "consumer list");
        add(Set.of(), "vhost list", "vhost show", "user list", "user show", "permission list");
        add(Set.of(), "policy list", "policy show", "connection list", "connection show");
        add(Set.of(), "status", "check", "shovel list", "shovel show", "federation list", "federation show");
        add(Set.of(), "limit list", "limit set", "limit delete", "feature list", "topic create");
        add(Set.of(), "topic-permission list", "topic-permission set", "topic-permission delete");
        add(Set.of(), "channel list", "channel show", "fault status");
        add(Set.of(), "fault drop", "fault nack", "fault delay", "fault duplicate");
        add(Set.of(), "fault block", "fault advance", "fault clear");
        add(Set.of(Trait.ASKS), "vhost create", "vhost update", "vhost delete", "user tags", "user delete");
        add(Set.of(Trait.ASKS), "permission set", "permission delete", "policy set", "policy delete");
    }

    /** Options that make a command long-running, or that load a library or start a child process. */
    private static final List<String> OPEN_ENDED =
            List.of("--all", "--where", "--by", "--lines", "--delimiter", "--rate", "--schema", "--decode");

    private static final long MOST_MESSAGES = 1_000;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private static final Set<String> AMQP = Set.of("amqp", "amqps", "local");
    private static final Set<String> STOMP = Set.of("stomp", "stomp+ssl");

    /** JMS schemes that qualify only without URL parameters and TLS, which can change state for the whole process. */
    private static final Set<String> PLAIN_JMS = Set.of("activemq", "tcp", "artemis");

    private BriefCommands() {}

    private static void add(Set<Trait> traits, String... names) {
        for (String name : names) {
            TRAITS.put(name, traits);
        }
    }

    public static Set<String> names() {
        return Set.copyOf(TRAITS.keySet());
    }

    /** Whether a line that has run is worth starting the resident process for. */
    public static boolean includes(ParsedLine line) {
        Target used = line.usedTarget();
        return traits(line) != null && (used == null ? completesNames(line) : reaches(used));
    }

    private static boolean completesNames(ParsedLine line) {
        return line.action() instanceof CompletionCommand completion
                && !completion.listing().isEmpty();
    }

    /**
     * The command's traits, or null if it needs its own JVM. That includes --verbose, whose stack traces would differ.
     */
    static @Nullable Set<Trait> traits(ParsedLine line) {
        for (String option : OPEN_ENDED) {
            if (line.option(option) != null) {
                return null;
            }
        }
        boolean many = line.option("--count") instanceof Number count && count.longValue() > MOST_MESSAGES;
        boolean lasts = line.option("--timeout") instanceof Duration wait && wait.compareTo(LONGEST_WAIT) > 0;
        // A pattern may select thousands to act on.
        boolean batch = line.option("--pattern") != null && line.action().writes();
        return many || batch || lasts || line.options().isVerbose() ? null : TRAITS.get(line.name());
    }

    static boolean reaches(Target target) {
        String scheme = target.url().scheme();
        return isAmqp(target)
                || STOMP.contains(scheme)
                || (PLAIN_JMS.contains(scheme)
                        && target.url().query().isEmpty()
                        && target.tls().isEmpty());
    }

    /** Only the AMQP driver is known to leave no state on a connection after a command, so only its are kept. */
    static boolean isAmqp(Target target) {
        return AMQP.contains(target.url().scheme());
    }
}
