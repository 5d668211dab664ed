package mqsh.junit;

import java.time.Duration;
import mqsh.broker.session.Faults;

/** What {@code mqsh fault} does, from Java. For a rule with a routing key, use the management API. */
public final class TestFaults {
    private final TestBroker owner;

    TestFaults(TestBroker owner) {
        this.owner = owner;
    }

    /** Closes every client connection, and returns how many there were. */
    public int dropConnections() {
        return owner.embedded().call(broker -> broker.faults().dropConnections());
    }

    /** Drops and nacks the next publishes. */
    public void nack(long count) {
        set(Faults.Kind.NACK, count, Duration.ZERO);
    }

    /** Delays every publish and its confirm by this time. */
    public void delay(Duration time) {
        set(Faults.Kind.DELAY, Faults.UNTIL_CLEARED, time);
    }

    /** Delivers the next publishes twice. */
    public void duplicate(long count) {
        set(Faults.Kind.DUPLICATE, count, Duration.ZERO);
    }

    /** Blocks publishers as a memory alarm does, until {@link #clear}. */
    public void block() {
        owner.embedded().run(broker -> broker.faults().block(Faults.UNTIL_CLEARED));
    }

    public void clear() {
        owner.embedded().run(broker -> broker.faults().clear());
    }

    private void set(Faults.Kind kind, long count, Duration delay) {
        owner.embedded().run(broker -> broker.faults().set(kind, new Faults.Rule(count, null, delay.toMillis())));
    }
}
