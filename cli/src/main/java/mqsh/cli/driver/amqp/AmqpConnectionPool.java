package mqsh.cli.driver.amqp;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The connections to one broker. Each publisher and each source has one to itself, because a broker that is short of
 * memory stops reading from a connection that publishes, acknowledgements included.
 */
final class AmqpConnectionPool {
    private final Supplier<LeasedConnection> dial;
    private final Deque<LeasedConnection> idle = new ConcurrentLinkedDeque<>();

    AmqpConnectionPool(Supplier<LeasedConnection> dial) {
        this.dial = dial;
    }

    LeasedConnection lease() {
        for (LeasedConnection connection = idle.poll(); connection != null; connection = idle.poll()) {
            if (connection.stillWorks()) {
                return connection;
            }
            connection.close();
        }
        return dial.get();
    }

    void release(LeasedConnection connection) {
        if (connection.isUsable()) {
            connection.markIdle();
            idle.push(connection);
        } else {
            connection.close();
        }
    }

    /**
     * Passes a connection to an owner that releases it on closing. If creating the owner fails, it is released here.
     */
    <T> T handOver(Function<LeasedConnection, T> owner) {
        LeasedConnection connection = lease();
        try {
            return owner.apply(connection);
        } catch (RuntimeException e) {
            release(connection);
            throw e;
        }
    }

    <T> T borrow(Function<LeasedConnection, T> use) {
        LeasedConnection connection = lease();
        try {
            return use.apply(connection);
        } finally {
            release(connection);
        }
    }

    <T> T call(LeasedConnection.Call<T> call) {
        return borrow(connection -> connection.call(call));
    }

    void close() {
        for (LeasedConnection connection = idle.poll(); connection != null; connection = idle.poll()) {
            connection.close();
        }
    }
}
