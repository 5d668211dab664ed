package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import mqsh.cli.testing.Certificate;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.EmbeddedArtemis;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.SslContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JmsTlsTest {
    @TempDir
    Path home;

    private void verifiesCertificateAndHostName(String url) throws Exception {
        Cli mqsh = Cli.in(home);
        String ca = Certificate.shared().pem().toString();
        mqsh.ok("-u", url, "--ca-file", ca, "send", "secure", "hello", "--create");
        assertThat(mqsh.ok("-u", url, "--ca-file", ca, "receive", "secure").lines())
                .containsExactly("hello");
        mqsh.run("-u", url, "send", "secure", "x").assertFailed(5, "not trusted", "--ca-file");
        mqsh.run("-u", url.replace("127.0.0.1", "localhost"), "--ca-file", ca, "send", "secure", "x")
                .assertFailed(5, "host name that the broker's certificate lists");
    }

    @Test
    void onActiveMq() throws Exception {
        try (EmbeddedActiveMq broker = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {
            @Override
            public void broker(BrokerService service) throws Exception {
                SslContext tls = new SslContext();
                tls.setSSLContext(Certificate.shared().serverContext());
                service.setSslContext(tls);
                service.addConnector("ssl://127.0.0.1:0").setName("tls");
            }
        })) {
            int port = broker.broker()
                    .getConnectorByName("tls")
                    .getServer()
                    .getSocketAddress()
                    .getPort();
            verifiesCertificateAndHostName("activemq+ssl://127.0.0.1:" + port);
            verifiesCertificateAndHostName("failover:(ssl://127.0.0.1:" + port + ")");
        }
    }

    @Test
    void onArtemis() throws Exception {
        try (EmbeddedArtemis broker = EmbeddedArtemis.start(";sslEnabled=true;keyStorePath="
                + Certificate.shared().keyStore() + ";keyStorePassword=" + Certificate.PASSWORD)) {
            verifiesCertificateAndHostName(broker.url().replace("artemis:", "artemis+ssl:"));
        }
    }
}
