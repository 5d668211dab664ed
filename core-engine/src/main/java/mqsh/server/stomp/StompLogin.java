package mqsh.server.stomp;

import java.util.UUID;
import mqsh.broker.BrokerNode;
import mqsh.broker.access.Users;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.broker.session.Transport;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.account.User;
import mqsh.server.net.ClientLogin;
import mqsh.server.net.SocketEnds;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.Heartbeats;
import mqsh.stomp.StompVersion;

/** Handles the CONNECT frame: the login, the virtual host, the version and the heartbeats. */
final class StompLogin {
    private static final Heartbeats FASTEST = new Heartbeats(100, 100);

    private final SocketEnds ends;
    private final StompWriter out;
    private final String protocol;
    private final String sessionId =
            "session-" + UUID.randomUUID().toString().substring(19).replace("-", "");
    private Heartbeats heartbeats = new Heartbeats(0, 0);

    StompLogin(SocketEnds ends, StompWriter out, String protocol) {
        this.ends = ends;
        this.out = out;
        this.protocol = protocol;
    }

    Client accept(Frame connect, BrokerNode broker, Transport transport) {
        if (connect.command() != Command.CONNECT && connect.command() != Command.STOMP) {
            throw new InvalidValueException("the first frame must be CONNECT, not " + connect.command());
        }
        StompVersion version = StompVersion.newestOf(connect.header("accept-version"));
        if (version == null) {
            throw new InvalidValueException("supported versions are " + StompVersion.ALL);
        }
        out.version = version;
        heartbeats = FASTEST.agreedWith(Heartbeats.parse(connect.header(Heartbeats.HEADER)));
        Client client = broker.connect(authenticate(connect, broker.users()), vhost(connect, broker), transport);
        out.send(
                Command.CONNECTED,
                connected -> connected
                        .header("version", version.toString())
                        .header("server", "mqsh/" + BrokerNode.RABBITMQ_VERSION)
                        .header("session", sessionId)
                        .header("user-name", client.user().name())
                        .header(Heartbeats.HEADER, heartbeats.toString()));
        return client;
    }

    String sessionId() {
        return sessionId;
    }

    Heartbeats heartbeats() {
        return heartbeats;
    }

    FieldTable details() {
        return ends.details().toBuilder()
                .put("protocol", protocol + " " + out.version)
                .put("auth_mechanism", "PLAIN")
                .put("timeout", heartbeats.receiveMillis() / 1000)
                .put(
                        "client_properties",
                        FieldTable.builder().put("product", "STOMP client").build())
                .build();
    }

    /** Without a login, the client is the user that its certificate names, or else guest. */
    private User authenticate(Frame connect, Users users) {
        String given = connect.header("login", "");
        ClientLogin login =
                given.isEmpty() ? ClientLogin.anonymous(ends) : new ClientLogin(given, connect.header("passcode", ""));
        User user = login.authenticate(users, ends);
        if (user == null) {
            throw ReplyCode.ACCESS_REFUSED.because("Access refused for user '" + login.name() + "'");
        }
        return user;
    }

    /** Many clients put the broker's address into {@code host}, and do not mean a virtual host by it. */
    private String vhost(Frame connect, BrokerNode broker) {
        String host = connect.header("host", "");
        boolean dialled = host.isEmpty()
                || host.equals("localhost")
                || host.equals(ends.local().getAddress().getHostAddress());
        return dialled && broker.findVirtualHost(host) == null ? BrokerNode.DEFAULT_VHOST : host;
    }
}
