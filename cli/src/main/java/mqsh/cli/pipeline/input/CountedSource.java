package mqsh.cli.pipeline.input;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** A fixed number of messages, each made from its sequence number, which counts from 1. */
public final class CountedSource implements Source {
    private final long count;
    private final LongFunction<Message> maker;
    private long made;

    public CountedSource(long count, LongFunction<Message> maker) {
        this.count = count;
        this.maker = maker;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        return exhausted() ? null : Delivery.of(maker.apply(++made), made);
    }

    @Override
    public boolean exhausted() {
        return made == count;
    }

    @Override
    public OptionalLong expected() {
        return OptionalLong.of(count);
    }

    @Override
    public void close() {}
}
