package mqsh.cli.pipeline.input;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import org.jspecify.annotations.Nullable;

/** Several inputs, one after the other. Each is opened when the one before has ended. */
public final class SourceChain implements Source {
    private final Iterator<Supplier<Source>> waiting;
    private Source current;

    private SourceChain(Iterator<Supplier<Source>> waiting) {
        this.waiting = waiting;
        this.current = waiting.next().get();
    }

    /** Joins sources that need no acknowledgement, such as files. */
    public static Source of(List<Supplier<Source>> sources) {
        return sources.size() == 1 ? sources.get(0).get() : new SourceChain(sources.iterator());
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Delivery delivery = current.next(wait);
        while (delivery == null && current.exhausted() && waiting.hasNext()) {
            current.close();
            current = waiting.next().get();
            delivery = current.next(wait);
        }
        return delivery;
    }

    @Override
    public boolean exhausted() {
        return current.exhausted() && !waiting.hasNext();
    }

    @Override
    public void close() {
        current.close();
    }
}
