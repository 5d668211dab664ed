package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import mqsh.testing.ApiClient;
import mqsh.testing.Clients;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.Test;

/** The embedded broker's TLS listeners, with the certificates that scripts/rabbitmq makes. */
class TlsIT {
    private final RabbitMq files = RabbitMq.node();

    @Test
    void amqpsAndHttpsServeAClientThatVerifiesThem() throws Exception {
        try (EmbeddedBroker broker = start(null);
                Connection client = factory(broker, context(null)).newConnection()) {
            assertThat(get(broker, context(null), "connections?columns=ssl,auth_mechanism"))
                    .isEqualTo("[{\"ssl\":true,\"auth_mechanism\":\"PLAIN\"}]");
            assertThatThrownBy(() -> factory(broker, SSLContext.getDefault()).newConnection())
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void withAnAuthorityEveryClientNeedsACertificate() throws Exception {
        try (EmbeddedBroker broker = start(files.tls("ca.pem"))) {
            assertThatThrownBy(() -> factory(broker, context(null)).newConnection())
                    .isInstanceOf(IOException.class);
            assertThatThrownBy(() -> get(broker, context(null), "whoami")).isInstanceOf(IOException.class);
            assertThat(get(broker, context("client"), "whoami")).contains("guest");
        }
    }

    @Test
    void externalLogsInAsTheUserThatTheCertificateNames() throws Exception {
        try (EmbeddedBroker broker = start(files.tls("ca.pem"));
                Connection client = external(broker, "client")) {
            JsonNode shown = new ApiClient(broker.address(Protocol.HTTP), "guest", "guest")
                    .call("GET", "connections", null)
                    .get(0);
            assertThat(shown.path("user").asText()).isEqualTo("guest");
            assertThat(shown.path("auth_mechanism").asText()).isEqualTo("EXTERNAL");
            // The same authority signed this one, but there is no user called localhost.
            assertThatThrownBy(() -> external(broker, "server")).isInstanceOf(AuthenticationFailureException.class);
        }
    }

    @Test
    void theHealthCheckKnowsWhenTheCertificateExpires() {
        try (EmbeddedBroker broker = start(null)) {
            ApiClient api = new ApiClient(broker.address(Protocol.HTTP), "guest", "guest");
            assertThat(api.request("GET", "health/checks/certificate-expiration/0/days", null)
                            .status())
                    .isEqualTo(200);
            ApiClient.Reply late = api.request("GET", "health/checks/certificate-expiration/200/years", null);
            assertThat(late.status()).isEqualTo(503);
            assertThat(late.json().at("/expired/0/certfile").asText()).endsWith("server.pem");
        }
    }

    private EmbeddedBroker start(Path clientCa) {
        return EmbeddedBroker.builder()
                .listen(Protocol.AMQPS, 0)
                .listen(Protocol.HTTPS, 0)
                .tls(new ListenerTls(files.tls("server.pem"), files.tls("server.key"), clientCa))
                .start();
    }

    private SSLContext context(String identity) throws IOException {
        SslContextBuilder builder = SslContextBuilder.forClient()
                .sslProvider(SslProvider.JDK)
                .trustManager(files.tls("ca.pem").toFile());
        if (identity != null) {
            builder.keyManager(
                    files.tls(identity + ".pem").toFile(),
                    files.tls(identity + ".key").toFile());
        }
        return ((JdkSslContext) builder.build()).context();
    }

    private Connection external(EmbeddedBroker broker, String identity) throws Exception {
        ConnectionFactory factory = factory(broker, context(identity));
        factory.setPassword("not used");
        factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
        return factory.newConnection();
    }

    private static ConnectionFactory factory(EmbeddedBroker broker, SSLContext tls) throws Exception {
        ConnectionFactory factory = Clients.factory("amqp://localhost:" + broker.port(Protocol.AMQPS));
        factory.useSslProtocol(tls);
        factory.enableHostnameVerification();
        return factory;
    }

    private static String get(EmbeddedBroker broker, SSLContext tls, String path) throws IOException {
        HttpsURLConnection request =
                (HttpsURLConnection) URI.create("https://localhost:" + broker.port(Protocol.HTTPS) + "/api/" + path)
                        .toURL()
                        .openConnection();
        request.setSSLSocketFactory(tls.getSocketFactory());
        request.setRequestProperty(
                "Authorization", "Basic " + Base64.getEncoder().encodeToString(Clients.utf8("guest:guest")));
        try (InputStream body = request.getInputStream()) {
            return Clients.text(body.readAllBytes());
        }
    }
}
