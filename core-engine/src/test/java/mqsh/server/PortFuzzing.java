package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import mqsh.broker.BrokerNode;
import mqsh.broker.service.BrokerLimits;
import mqsh.model.account.Permission;
import mqsh.model.account.User;
import mqsh.server.http.HttpServer;
import mqsh.server.http.HttpSettings;
import mqsh.server.net.BrokerLoop;
import mqsh.store.MessageStore;

/** Feeds one connection's bytes to a fresh broker, with no socket between. */
final class PortFuzzing {
    private static final List<String> NOTICES = new CopyOnWriteArrayList<>();
    private static final BrokerLoop LOOP = new BrokerLoop(NOTICES::add);
    private static final SocketAddress ADDRESS = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);

    private PortFuzzing() {}

    static void converse(Protocol protocol, byte[]... reads) {
        NOTICES.clear();
        LOOP.adopt(newBroker());
        EmbeddedChannel socket = LOOP.call(broker -> connect(protocol));
        for (byte[] read : reads) {
            LOOP.call(broker -> socket.isOpen() && socket.writeInbound(Unpooled.wrappedBuffer(read)));
        }
        LOOP.call(broker -> socket.finishAndReleaseAll());
        assertThat(NOTICES).noneMatch(notice -> notice.startsWith("internal error"));
        int clientsLeft = LOOP.call(broker -> broker.clients().size());
        assertThat(clientsLeft).isZero();
    }

    private static BrokerNode newBroker() {
        BrokerNode broker = new BrokerNode(
                MessageStore.inMemory(), InstantSource.fixed(Instant.EPOCH), BrokerLimits.forThisHeap(), NOTICES::add);
        broker.users().put(User.administrator("guest", "guest"));
        broker.users().permit(Permission.full("guest", "/"));
        return broker;
    }

    private static EmbeddedChannel connect(Protocol protocol) {
        EmbeddedChannel socket = new EmbeddedChannel() {
            @Override
            protected SocketAddress localAddress0() {
                return ADDRESS;
            }

            @Override
            protected SocketAddress remoteAddress0() {
                return ADDRESS;
            }
        };
        HttpSettings settings = new HttpSettings("localhost", Set.of(), List.of(), NOTICES::add);
        HttpServer http = new HttpServer(LOOP, settings, new HttpEndpoints(settings, null, null));
        protocol.serve(socket.pipeline(), LOOP, http, null);
        return socket;
    }
}
