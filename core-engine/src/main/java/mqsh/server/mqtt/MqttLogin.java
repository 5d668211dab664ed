package mqsh.server.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.mqtt.MqttConnectPayload;
import mqsh.broker.BrokerNode;
import mqsh.model.FieldTable;
import mqsh.model.account.User;
import mqsh.model.entity.Parameter;
import mqsh.mqtt.Reason;
import mqsh.server.net.ClientLogin;
import mqsh.server.net.SocketEnds;
import org.jspecify.annotations.Nullable;

/**
 * A client's user and virtual host. MQTT has no field for a virtual host, so the user name may be {@code VHOST:USER}.
 */
record MqttLogin(User user, String vhost) {
    /** Without a user name, the client is the user that its certificate names, or else guest. */
    static MqttLogin of(MqttConnectPayload given, SocketEnds ends, BrokerNode broker) {
        byte[] password = given.passwordInBytes();
        ClientLogin login = given.userName() == null && password == null
                ? ClientLogin.anonymous(ends)
                : new ClientLogin(
                        requireNonNullElse(given.userName(), ""), password == null ? "" : new String(password, UTF_8));
        String certified = login.password() == null ? login.name() : null;
        int colon = login.name().lastIndexOf(':');
        String name = login.name().substring(colon + 1);
        User user = new ClientLogin(name, login.password()).authenticate(broker.users(), ends);
        String vhost =
                colon < 0 ? mappedVhost(certified, ends, broker) : login.name().substring(0, colon);
        if (user == null || broker.findVirtualHost(vhost) == null) {
            throw Reason.BAD_USER_NAME_OR_PASSWORD.because("access refused for user '" + name + "'");
        }
        if (broker.users().permission(name, vhost) == null) {
            throw Reason.NOT_AUTHORIZED.because("access to vhost '" + vhost + "' refused for user '" + name + "'");
        }
        return new MqttLogin(user, vhost);
    }

    /**
     * The virtual host that RabbitMQ's global parameters assign to the certificate or the port, or else the default
     * one.
     */
    private static String mappedVhost(@Nullable String certified, SocketEnds ends, BrokerNode broker) {
        String byName = certified == null ? null : mapped(broker, "mqtt_default_vhosts", certified);
        String byPort = mapped(
                broker,
                "mqtt_port_to_vhost_mapping",
                String.valueOf(ends.local().getPort()));
        return byName != null ? byName : requireNonNullElse(byPort, BrokerNode.DEFAULT_VHOST);
    }

    private static @Nullable String mapped(BrokerNode broker, String parameter, String key) {
        Parameter mapping = broker.globalParameters().find(parameter);
        return mapping != null && mapping.value() instanceof FieldTable table ? table.text(key) : null;
    }
}
