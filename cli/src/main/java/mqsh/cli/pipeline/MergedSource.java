package mqsh.cli.pipeline;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.cli.support.Deadline;
import org.jspecify.annotations.Nullable;

/** Reads several sources as one. Each keeps its own order and its own prefetch. */
public final class MergedSource implements Source {
    /** How many messages in a row a busy source may give before the others are asked. */
    private static final int TURN = 64;

    private static final Duration GLANCE = Duration.ofMillis(1);

    private record Origin(Source source, Delivery delivery) {}

    private final List<Source> sources = new ArrayList<>();
    private final Map<Long, Origin> unsettled = new HashMap<>();
    private final Set<Source> abandoned = new HashSet<>();
    private int current;
    private int inTurn;
    private long lastTag;

    private MergedSource() {}

    /** Opens all the sources. If one cannot be opened, those before it are closed. */
    public static Source of(List<Supplier<Source>> openers) {
        if (openers.size() == 1) {
            return openers.get(0).get();
        }
        MergedSource merged = new MergedSource();
        try {
            openers.forEach(opener -> merged.sources.add(opener.get()));
        } catch (Failure failure) {
            try (merged) {
                throw failure;
            }
        }
        return merged;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Deadline deadline = Deadline.after(wait);
        Delivery delivery = round(Duration.ZERO);
        while (delivery == null && !deadline.passed()) {
            delivery = round(GLANCE);
        }
        return delivery;
    }

    private @Nullable Delivery round(Duration wait) {
        for (int asked = 0; asked < sources.size(); asked++) {
            Source source = sources.get(current);
            Delivery own = abandoned.contains(source) ? null : source.next(wait);
            if (own == null || ++inTurn == TURN) {
                current = (current + 1) % sources.size();
                inTurn = 0;
            }
            if (own != null) {
                unsettled.put(++lastTag, new Origin(source, own));
                return own.withTag(lastTag);
            }
        }
        return null;
    }

    @Override
    public boolean exhausted() {
        return sources.stream().allMatch(source -> abandoned.contains(source) || source.exhausted());
    }

    @Override
    public void acknowledge(Delivery delivery) {
        Origin origin = requireNonNull(unsettled.remove(delivery.tag()));
        origin.source().acknowledge(origin.delivery());
    }

    @Override
    public void skip(Delivery delivery) {
        Origin origin = requireNonNull(unsettled.remove(delivery.tag()));
        origin.source().skip(origin.delivery());
    }

    @Override
    public void flush() {
        sources.forEach(Source::flush);
    }

    /**
     * A source that cannot hand over its prefetched messages is no longer read, and is closed later with the others.
     */
    @Override
    public boolean stop() {
        sources.forEach(source -> {
            if (!source.stop()) {
                abandoned.add(source);
            }
        });
        return abandoned.size() < sources.size();
    }

    @Override
    public boolean removes() {
        return sources.stream().anyMatch(Source::removes);
    }

    @Override
    public long confirmedRemovals() {
        return sources.stream().mapToLong(Source::confirmedRemovals).sum();
    }

    @Override
    public void close() {
        Failure first = null;
        for (Source source : sources) {
            try {
                source.close();
            } catch (Failure failure) {
                first = first == null ? failure : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
