package mqsh.server.net;

import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.security.Principal;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLPeerUnverifiedException;
import mqsh.model.FieldTable;
import org.jspecify.annotations.Nullable;

/** The two ends of a socket. */
public record SocketEnds(Channel channel, InetSocketAddress local, InetSocketAddress peer) {

    public static SocketEnds of(Channel channel) {
        return new SocketEnds(
                channel, (InetSocketAddress) channel.localAddress(), (InetSocketAddress) channel.remoteAddress());
    }

    /** Closes the socket at once, dropping what is unsent. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do for a socket that fails to close.
    public static void drop(Channel channel) {
        channel.close();
    }

    public boolean isLoopback() {
        return peer.getAddress().isLoopbackAddress();
    }

    /** As RabbitMQ names a connection. */
    public String name() {
        return host(peer) + ":" + peer.getPort() + " -> " + host(local) + ":" + local.getPort();
    }

    /** The addresses, under the management API's field names. */
    public FieldTable details() {
        return FieldTable.builder()
                .put("host", host(local))
                .put("port", local.getPort())
                .put("peer_host", host(peer))
                .put("peer_port", peer.getPort())
                .put("ssl", channel.pipeline().get(SslHandler.class) != null)
                .build();
    }

    /** The common name in the client's certificate, if it showed one that the listener trusts. */
    public @Nullable String certifiedName() {
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        if (tls == null) {
            return null;
        }
        try {
            Principal subject = tls.engine().getSession().getPeerPrincipal();
            return new LdapName(subject.getName())
                    .getRdns().stream()
                            .filter(part -> part.getType().equalsIgnoreCase("CN"))
                            .map(part -> part.getValue().toString())
                            .findFirst()
                            .orElse(null);
        } catch (SSLPeerUnverifiedException | InvalidNameException e) {
            return null;
        }
    }

    private static String host(InetSocketAddress address) {
        return address.getAddress().getHostAddress();
    }
}
