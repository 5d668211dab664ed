package mqsh.server;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslContext;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import mqsh.server.http.HttpServer;
import mqsh.server.http.HttpSettings;
import mqsh.server.net.BrokerLoop;
import mqsh.server.net.SocketEnds;
import mqsh.server.page.BodyReader;
import mqsh.server.stomp.Prefixes;
import org.jspecify.annotations.Nullable;

/** The ports that a broker listens on, and how many connections they have. */
final class Listeners {
    /**
     * Sockets accepted beyond the limit on connections, so that clients get an error and the management API still
     * works.
     */
    private static final int SPARE_SOCKETS = 256;

    private static final int MAX_READ_BYTES = 256 << 10;

    private final BrokerLoop loop;
    private final HttpEndpoints endpoints;
    private final HttpServer http;
    private final @Nullable Prefixes prefixes;
    private final Map<Protocol, Integer> ports = new EnumMap<>(Protocol.class);
    private final AtomicInteger connections = new AtomicInteger();
    private volatile long lastClosedNanos = System.nanoTime();

    Listeners(BrokerLoop loop, HttpSettings settings, @Nullable Prefixes prefixes, @Nullable BodyReader bodyReader) {
        this.loop = loop;
        this.endpoints = new HttpEndpoints(settings, prefixes, bodyReader);
        this.http = new HttpServer(loop, settings, endpoints);
        this.prefixes = prefixes;
    }

    Map<Protocol, Integer> ports() {
        return Collections.unmodifiableMap(ports);
    }

    int connections() {
        return connections.get();
    }

    Duration idleTime() {
        return connections() > 0 ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - lastClosedNanos);
    }

    void listen(Protocol protocol, InetAddress host, int port, @Nullable SslContext tls) {
        ChannelFuture bound = new ServerBootstrap()
                .group(loop.group())
                .channelFactory(NioServerSocketChannel::new)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.RECVBUF_ALLOCATOR, new ReadSizes(protocol))
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel, protocol, tls);
                    }
                })
                .bind(host, port)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new StartException(
                    "cannot listen for " + protocol + " on " + host.getHostAddress() + ":" + port + ": "
                            + bound.cause().getMessage() + ". Choose another port, or 0 for a free one",
                    bound.cause());
        }
        InetSocketAddress address = (InetSocketAddress) bound.channel().localAddress();
        ports.put(protocol, address.getPort());
        endpoints.announce(protocol.scheme(), address);
    }

    private void accept(Channel channel, Protocol protocol, @Nullable SslContext tls) {
        channel.closeFuture().addListener(closed -> {
            lastClosedNanos = System.nanoTime();
            loop.socketsChanged(connections.decrementAndGet());
        });
        loop.socketsChanged(connections.incrementAndGet());
        if (!loop.isRunning() || connections() > loop.broker().limits().connections() + SPARE_SOCKETS) {
            SocketEnds.drop(channel);
            return;
        }
        if (tls != null) {
            channel.pipeline().addLast(tls.newHandler(channel.alloc()));
        }
        protocol.serve(channel.pipeline(), loop, http, prefixes);
    }

    /**
     * Reads each socket once in a pass, and at most {@link BrokerLoop#windowBytes}, so that a busy publisher cannot
     * starve deliveries.
     */
    private final class ReadSizes extends AdaptiveRecvByteBufAllocator {
        /**
         * A small STOMP message is delivered in a frame of two to three times the size that it came in. If one read made more
         * than a window of deliveries, a backlog would build up even for a consumer that keeps up.
         */
        private static final int STOMP_GROWTH = 4;

        private final int growth;

        ReadSizes(Protocol protocol) {
            super(512, 2048, MAX_READ_BYTES);
            this.growth = protocol == Protocol.STOMP || protocol == Protocol.STOMPS ? STOMP_GROWTH : 1;
            maxMessagesPerRead(1);
        }

        @Override
        @SuppressWarnings("deprecation") // Netty's own interface returns this type.
        public RecvByteBufAllocator.Handle newHandle() {
            return new RecvByteBufAllocator.DelegatingHandle(super.newHandle()) {
                @Override
                public ByteBuf allocate(ByteBufAllocator buffers) {
                    return buffers.ioBuffer(Math.min(guess(), loop.windowBytes() / growth));
                }
            };
        }
    }
}
