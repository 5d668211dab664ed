package mqsh.cli.contract;

import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;

/**
 * The contract suite is the interfaces that extend this one. A driver joins it with a test class that implements those
 * which its broker can honour, so the same cases run on every broker.
 */
public interface BrokerUnderTest {
    /** Pointed at the broker. */
    Cli mqsh();

    default String newName() {
        return "t" + UUID.randomUUID().toString().substring(0, 13).replace("-", "");
    }

    /** An empty queue. */
    default String newQueue() {
        String queue = newName();
        mqsh().ok("queue", "create", queue);
        return queue;
    }

    /** A queue that holds the bodies 1, 2, ... */
    default String queueOf(int messages) {
        return fill(newQueue(), messages);
    }

    default String fill(String queue, int messages) {
        mqsh().ok("send", queue, "{{seq}}", "--template", "--count", String.valueOf(messages));
        return queue;
    }

    /** A move that must succeed. */
    default Outcome move(String... arguments) {
        return mqsh().ok(Stream.concat(Stream.of("move"), Stream.of(arguments)).toArray(String[]::new));
    }

    /** Takes every body that is in the queue. */
    default List<String> drain(String queue) {
        return mqsh().ok("receive", queue, "--all").lines();
    }

    default List<String> numbers(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(String::valueOf).toList();
    }
}
