package mqsh.cli.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mqsh.cli.testing.Outcome;

/** What a series of runs printed and claimed, to be held against what the broker has in the end. */
final class Ledger {
    private static final Pattern CLAIM =
            Pattern.compile("(Moved|Retried|Took|Dumped and removed|Received|Handled|Copied) (\\d+) message");
    private static final Pattern SURE = Pattern.compile("(\\d+) are surely gone");
    private static final Pattern BODY = Pattern.compile("m\\d+\\.");

    private final Set<String> printed = new HashSet<>();
    private final List<String> transcript = new ArrayList<>();
    private long claimedArrived;
    private long claimedGone;
    private boolean refused;

    /** The full stop shows that a body was written whole. */
    static List<String> bodies(int messages) {
        return IntStream.rangeClosed(1, messages)
                .mapToObj(number -> "m" + number + ".")
                .toList();
    }

    Outcome record(Outcome run) {
        assertThat(run.err()).doesNotContain("\tat ", "unexpected");
        transcript.add(run.status() + " " + run.err().strip());
        BODY.matcher(run.out()).results().forEach(body -> printed.add(body.group()));
        refused |= run.status() == 6;
        Matcher claim = CLAIM.matcher(run.err());
        if (claim.find()) {
            long count = Long.parseLong(claim.group(2));
            Matcher sure = SURE.matcher(run.err());
            boolean inDoubt = sure.find();
            assertThat(run.status()).as(run.err()).isNotIn(inDoubt ? List.of(0, 5) : List.of());
            claimedArrived += List.of("Moved", "Retried", "Copied").contains(claim.group(1)) ? count : 0;
            claimedGone += claim.group(1).equals("Copied") ? 0 : inDoubt ? Long.parseLong(sure.group(1)) : count;
        }
        return run;
    }

    boolean sawRefusal() {
        return refused;
    }

    /** @param takes false if all must still be in the source */
    void assertTrueTo(int messages, boolean takes, List<String> source, List<String> destination) {
        String story = String.join("\n", transcript);
        Set<String> lost = new TreeSet<>(bodies(messages));
        source.forEach(lost::remove);
        long gone = lost.size();
        if (takes) {
            destination.forEach(lost::remove);
            lost.removeAll(printed);
        }
        assertThat(lost).as("lost, after\n%s", story).isEmpty();
        assertThat(gone).as("gone from the source, after\n%s", story).isGreaterThanOrEqualTo(claimedGone);
        assertThat((long) destination.size()).as("arrived, after\n%s", story).isGreaterThanOrEqualTo(claimedArrived);
    }
}
