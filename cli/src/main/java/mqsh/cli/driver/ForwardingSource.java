package mqsh.cli.driver;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The base of a decorator: it passes each call on to another source. */
public abstract class ForwardingSource implements Source {
    protected final Source source;

    protected ForwardingSource(Source source) {
        this.source = source;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        return source.next(wait);
    }

    @Override
    public boolean exhausted() {
        return source.exhausted();
    }

    @Override
    public void acknowledge(Delivery delivery) {
        source.acknowledge(delivery);
    }

    @Override
    public void skip(Delivery delivery) {
        source.skip(delivery);
    }

    @Override
    public void flush() {
        source.flush();
    }

    @Override
    public boolean stop() {
        return source.stop();
    }

    @Override
    public void requireWhole(Delivery delivery) {
        source.requireWhole(delivery);
    }

    @Override
    public boolean removes() {
        return source.removes();
    }

    @Override
    public OptionalLong expected() {
        return source.expected();
    }

    @Override
    public OptionalLong waiting() {
        return source.waiting();
    }

    @Override
    public OptionalLong otherConsumers() {
        return source.otherConsumers();
    }

    @Override
    public long confirmedRemovals() {
        return source.confirmedRemovals();
    }

    @Override
    public void close() {
        source.close();
    }

    @Override
    public boolean mayRepublish(Delivery delivery, UsedAttempts usedAttempts) {
        return source.mayRepublish(delivery, usedAttempts);
    }

    @Override
    public void republished(Delivery delivery) {
        source.republished(delivery);
    }

    @Override
    public void fetchAhead(int most) {
        source.fetchAhead(most);
    }

    @Override
    public AllowedAttempts attempts() {
        return source.attempts();
    }

    @Override
    public UsedAttempts usedAttempts(Delivery delivery) {
        return source.usedAttempts(delivery);
    }

    @Override
    public Optional<String> withheldBodies() {
        return source.withheldBodies();
    }

    @Override
    public void drainPrefetched(Consumer<Delivery> each) {
        source.drainPrefetched(each);
    }
}
