package mqsh.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import mqsh.broker.BrokerNode;
import mqsh.broker.error.Resource;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.PublicApi;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;
import mqsh.server.net.BrokerLoop;
import org.jspecify.annotations.Nullable;

/**
 * A running broker that RabbitMQ's clients can connect to. All its methods may be called from any thread, and its
 * threads do not keep the JVM alive.
 *
 * <pre>{@code
 * try (EmbeddedBroker broker = EmbeddedBroker.start()) {
 *     factory.setUri(broker.amqpUrl());
 * }
 * }</pre>
 */
@PublicApi
public final class EmbeddedBroker implements AutoCloseable {
    private final BrokerLoop loop;
    private final Listeners listeners;
    private final InetAddress address;
    private final String user;
    private final String password;
    private final AtomicBoolean stopped = new AtomicBoolean();

    EmbeddedBroker(BrokerLoop loop, Listeners listeners, InetAddress address, String user, String password) {
        this.loop = loop;
        this.listeners = listeners;
        this.address = address;
        this.user = user;
        this.password = password;
    }

    public static BrokerBuilder builder() {
        return new BrokerBuilder();
    }

    /** With the builder's defaults. */
    public static EmbeddedBroker start() {
        return builder().start();
    }

    public Map<Protocol, Integer> ports() {
        return listeners.ports();
    }

    public int port(Protocol protocol) {
        Integer port = ports().get(protocol);
        if (port == null) {
            throw new IllegalArgumentException("the broker has no " + protocol + " listener");
        }
        return port;
    }

    /** Where a client on this machine connects, without a login. */
    public String address(Protocol protocol) {
        return protocol.scheme() + "://" + hostAndPort(protocol);
    }

    /** The address with the login that the broker was started with, password included. */
    public String url(Protocol protocol) {
        return protocol.scheme() + "://" + encode(user) + ":" + encode(password) + "@" + hostAndPort(protocol);
    }

    /** For the default virtual host. */
    public String amqpUrl() {
        return amqpUrl(BrokerNode.DEFAULT_VHOST);
    }

    public String amqpUrl(String vhost) {
        return url(Protocol.AMQP) + "/" + encode(vhost);
    }

    /** The root of the management API's server, with the login. */
    public String apiUrl() {
        return url(Protocol.HTTP);
    }

    /** Open sockets of any protocol. */
    public int connectionCount() {
        return listeners.connections();
    }

    /** How long there has been no connection. */
    public Duration idleTime() {
        return listeners.idleTime();
    }

    /** The queue's exact counts now. Throws {@link IllegalArgumentException} if there is no such queue. */
    public QueueCounts counts(String vhost, String queue) {
        return call(broker -> {
            VirtualHost host = broker.findVirtualHost(vhost);
            MessageQueue found = host == null ? null : host.queues().find(queue);
            if (found == null) {
                throw new IllegalArgumentException("no " + new Resource("queue", queue, vhost));
            }
            return found.counts();
        });
    }

    /**
     * Runs the work on the broker's thread and waits for it. The broker's objects must not leave that thread, and their
     * types may change in any release.
     */
    @PublicApi.Excluded
    public <T extends @Nullable Object> T call(Function<BrokerNode, T> work) {
        return loop.call(work);
    }

    @PublicApi.Excluded
    public void run(Consumer<BrokerNode> work) {
        loop.call(broker -> {
            work.accept(broker);
            return broker;
        });
    }

    /** Stops as RabbitMQ would: with a data folder, what is durable is kept. */
    @Override
    public void close() {
        stop(false);
    }

    /** Stops, and with a data folder keeps transient messages, queues and exchanges for the next start too. */
    public void suspend() {
        stop(true);
    }

    private void stop(boolean suspend) {
        if (stopped.compareAndSet(false, true)) {
            loop.stop(suspend);
        }
    }

    private String hostAndPort(Protocol protocol) {
        InetAddress reachable = address.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address;
        String host = reachable.getHostAddress();
        return (reachable instanceof Inet6Address ? "[" + host + "]" : host) + ":" + port(protocol);
    }

    private static String encode(String part) {
        return URLEncoder.encode(part, UTF_8).replace("+", "%20");
    }
}
