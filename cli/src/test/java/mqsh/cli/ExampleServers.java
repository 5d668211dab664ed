package mqsh.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.testing.ActiveMqServlets;
import mqsh.cli.testing.Certificate;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.model.Definitions;
import mqsh.server.BrokerBuilder;
import mqsh.server.EmbeddedBroker;
import mqsh.server.ListenerTls;
import mqsh.server.Protocol;
import mqsh.testing.RabbitMq;
import org.apache.activemq.broker.BrokerService;

/** The servers that stand in for the hosts in one page's examples. Each starts when an example first names it. */
final class ExampleServers implements AutoCloseable {
    private static final Pattern URL =
            Pattern.compile("(?<scheme>[a-z0-9+]+)://(?<login>[^@/]*@)?(?<host>[^:,/?]+)[^/?]*(?<rest>.*)");

    /** QM1 is the name in the certificate. */
    private static final String LOGINS = """
            vhosts: [{name: /}, {name: shop}]
            users:
              - {name: app, password: secret, tags: [management]}
              - {name: admin, password: secret, tags: [management]}
              - {name: ops, password: secret, tags: [management]}
              - {name: QM1, password: secret, tags: []}
            permissions:
              - {user: app, vhost: /, configure: .*, write: .*, read: .*}
              - {user: admin, vhost: /, configure: .*, write: .*, read: .*}
              - {user: app, vhost: shop, configure: .*, write: .*, read: .*}
              - {user: guest, vhost: shop, configure: .*, write: .*, read: .*}
              - {user: ops, vhost: shop, configure: .*, write: .*, read: .*}
              - {user: QM1, vhost: shop, configure: .*, write: .*, read: .*}
            """;

    private final Path folder;
    private final Map<String, EmbeddedBroker> brokers = new HashMap<>();
    private final Map<String, String> rabbitVhosts = new HashMap<>();
    private EmbeddedActiveMq activeMq;
    private EmbeddedArtemis artemis;

    /** The API is always named, so that mqsh never tries a usual port. */
    record Address(String url, String api) {}

    /** Writes {@code ca.pem}, {@code client.pem} and {@code client.key} into the folder. One certificate is all three. */
    ExampleServers(Path folder) throws Exception {
        this.folder = folder;
        Certificate certificate = Certificate.shared();
        char[] password = Certificate.PASSWORD.toCharArray();
        byte[] key = KeyStore.getInstance(certificate.keyStore().toFile(), password)
                .getKey("server", password)
                .getEncoded();
        Files.copy(certificate.pem(), folder.resolve("ca.pem"));
        Files.copy(certificate.pem(), folder.resolve("client.pem"));
        Files.writeString(
                folder.resolve("client.key"),
                "-----BEGIN PRIVATE KEY-----\n" + Base64.getMimeEncoder().encodeToString(key)
                        + "\n-----END PRIVATE KEY-----\n");
    }

    /** Fails the test for a URL that has no stand-in, so that none is ever dialled. */
    Address standInFor(String url) throws IOException {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw noStandIn(url);
        }
        if (parts.group("host").startsWith("rabbitmq")) {
            return rabbitMq(parts.group("host"));
        }
        if (url.endsWith("/api/jolokia")) {
            return standInFor("activemq://mq1");
        }
        return switch (parts.group("scheme")) {
            case "amqp" -> embedded(Protocol.AMQP, "amqp", parts);
            case "amqps" -> embedded(Protocol.AMQPS, "amqps", parts);
            case "amqp1" -> embedded(Protocol.AMQP, "amqp1", parts);
            case "stomp" -> embedded(Protocol.STOMP, "stomp", parts);
            case "mqtt" -> embedded(Protocol.MQTT, "mqtt", parts);
            case "ws", "wss" -> embedded(Protocol.HTTP, "ws", parts);
            case "http", "https" -> embedded(Protocol.HTTP, "http", parts);
            case "activemq" -> new Address(activeMq().url(), activeMq().api());
            case "artemis" -> artemis();
            case "ajax+http" -> servlet("ajax", "/amq");
            case "rest+https" -> servlet("rest", "/api/message");
            default -> throw noStandIn(url);
        };
    }

    private static AssertionError noStandIn(String url) {
        return new AssertionError("No server stands in for " + url + ". Add one, or mark the block as not run");
    }

    private Address embedded(Protocol protocol, String scheme, Matcher parts) throws IOException {
        String host = parts.group("host").equals("localhost") ? "mq1" : parts.group("host");
        EmbeddedBroker broker = broker(host, parts.group("rest").contains("auth_mechanism=external"));
        String login = parts.group("login") == null ? "" : parts.group("login");
        return new Address(
                scheme + "://" + login + "127.0.0.1:" + broker.port(protocol) + parts.group("rest"), broker.apiUrl());
    }

    /** A listener that asks for client certificates admits no client without one, so those get a broker apart. */
    private EmbeddedBroker broker(String host, boolean clientCertificates) throws IOException {
        Path logins = Files.writeString(folder.resolve("logins.yaml"), LOGINS);
        Path certificate = folder.resolve("ca.pem");
        BrokerBuilder builder = EmbeddedBroker.builder()
                .notices(notice -> {})
                .definitions(Definitions.read(logins))
                .tls(new ListenerTls(
                        certificate, folder.resolve("client.key"), clientCertificates ? certificate : null));
        for (Protocol protocol :
                new Protocol[] {Protocol.AMQP, Protocol.AMQPS, Protocol.STOMP, Protocol.MQTT, Protocol.HTTP}) {
            builder.listen(protocol, 0);
        }
        return brokers.computeIfAbsent(host + clientCertificates, name -> builder.start());
    }

    private Address rabbitMq(String host) {
        RabbitMq node = RabbitMq.node();
        String vhost = rabbitVhosts.computeIfAbsent(host, name -> node.api().createVhost());
        return new Address(node.amqpUrl(vhost), node.api().url());
    }

    private EmbeddedActiveMq activeMq() {
        if (activeMq == null) {
            activeMq = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {
                @Override
                public void broker(BrokerService broker) {
                    broker.setSchedulerSupport(true);
                }
            });
        }
        return activeMq;
    }

    /** Artemis is managed over its own protocol, so the API is never called. */
    private Address artemis() {
        if (artemis == null) {
            artemis = EmbeddedArtemis.start("");
        }
        return new Address(artemis.url(), "http://127.0.0.1:" + artemis.port());
    }

    private static Address servlet(String protocol, String path) {
        EmbeddedActiveMq server = ActiveMqServlets.shared();
        String login = EmbeddedActiveMq.USER + ":" + EmbeddedActiveMq.PASSWORD;
        return new Address(protocol + "+http://" + login + "@127.0.0.1:" + server.httpPort() + path, server.api());
    }

    @Override
    public void close() {
        brokers.values().forEach(EmbeddedBroker::close);
        rabbitVhosts.values().forEach(vhost -> RabbitMq.node().api().deleteVhost(vhost));
        if (activeMq != null) {
            activeMq.close();
        }
        if (artemis != null) {
            artemis.close();
        }
    }
}
