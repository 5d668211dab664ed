package mqsh.cli.driver.amqp;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The connections to one broker. Each publisher and each source has one to itself, because a broker that is short of
 * memory stops reading from a connection that publishes, acknowledgements included.
 */
final class AmqpLinks {
    private final Supplier<Link> dial;
    private final Deque<Link> idle = new ConcurrentLinkedDeque<>();

    AmqpLinks(Supplier<Link> dial) {
        this.dial = dial;
    }

    Link lease() {
        for (Link link = idle.poll(); link != null; link = idle.poll()) {
            if (link.stillWorks()) {
                return link;
            }
            link.close();
        }
        return dial.get();
    }

    void release(Link link) {
        if (link.isUsable()) {
            link.markIdle();
            idle.push(link);
        } else {
            link.close();
        }
    }

    /**
     * Passes a connection to an owner that releases it on closing. If creating the owner fails, it is released here.
     */
    <T> T handOver(Function<Link, T> owner) {
        Link link = lease();
        try {
            return owner.apply(link);
        } catch (RuntimeException e) {
            release(link);
            throw e;
        }
    }

    <T> T borrow(Function<Link, T> use) {
        Link link = lease();
        try {
            return use.apply(link);
        } finally {
            release(link);
        }
    }

    <T> T call(Link.Call<T> call) {
        return borrow(link -> link.call(call));
    }

    void close() {
        for (Link link = idle.poll(); link != null; link = idle.poll()) {
            link.close();
        }
    }
}
