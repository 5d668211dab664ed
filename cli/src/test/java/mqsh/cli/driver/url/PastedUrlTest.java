package mqsh.cli.driver.url;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ClosedPort;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.OnEmbedded;
import org.apache.activemq.artemis.utils.PasswordMaskingUtil;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each URL as it stands in some application's settings. DOWN is a port on which nothing listens. */
class PastedUrlTest extends OnEmbedded {
    @AutoClose
    private final ClosedPort down = new ClosedPort();

    private Cli on(String pasted) {
        return Cli.in(home)
                .with(
                        "MQSH_API",
                        pasted.contains("RABBIT")
                                ? broker.apiUrl()
                                : EmbeddedActiveMq.shared().api())
                .on(pasted.replace("DOWN", down.address())
                        .replace("RABBIT", "127.0.0.1:" + broker.amqpPort())
                        .replace(
                                "CLASSIC",
                                "127.0.0.1:" + EmbeddedActiveMq.shared().openWirePort())
                        .replace(
                                "STOMP",
                                "127.0.0.1:" + EmbeddedActiveMq.shared().stompPort())
                        .replace(
                                "ARTEMIS",
                                "127.0.0.1:" + EmbeddedArtemis.shared().port()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            pyamqp://guest@RABBIT//                                                  | amqp://
            librabbitmq://guest:guest@RABBIT/%2f                                     | amqp://
            amqp://guest@DOWN//;pyamqp://guest@RABBIT//                              | amqp://
            amqp://guest:guest@DOWN, amqp://RABBIT                                   | amqp://
            rabbitmq://RABBIT/?prefetch=16&heartbeat=10                              | amqp://
            amqp://RABBIT/%2F?connection_attempts=3&retry_delay=0.5&socket_timeout=5&blocked_connection_timeout=300&heartbeat=0 | amqp://
            amqp://RABBIT?frameMax=0x1000&channelMax=100&amp;locale=en_US&ssl=false  | amqp://
            failover://(tcp://DOWN,tcp://CLASSIC)?randomize=false                    | tcp://
            failover://tcp://CLASSIC?wireFormat.maxInactivityDuration=0              | tcp://
            failover:tcp://DOWN,nio://CLASSIC                                        | tcp://
            failover:(tcp://CLASSIC?soTimeout=60000)?timeout=3000&amp;maxReconnectDelay=10 | tcp://
            nio://CLASSIC?jms.userName=admin&jms.password=s3cret                     | tcp://
            auto+nio://CLASSIC?maximumConnections=1000&amp;wireFormat.maxFrameSize=104857600 | tcp://
            stomp+nio://STOMP                                                        | stomp://
            (tcp://DOWN,tcp://ARTEMIS)?ha=true&reconnectAttempts=-1&user=admin&password=s3cret | artemis://
            (tcp://ARTEMIS?user=admin&password=s3cret,tcp://DOWN)                    | artemis://
            tcp://ARTEMIS?type=CF;user=admin;password=s3cret;consumerWindowSize=0;   | artemis://
            artemis://admin:s3cret@DOWN,ARTEMIS?ha=true                              | artemis://
            """)
    void itConnects(String pasted, String meaning) {
        Cli there = on(pasted);
        String queue = "pasted-" + UUID.randomUUID();

        assertThat(there.run("doctor").out())
                .containsPattern("(?m)^ok +port .*is open|^warning +port")
                .containsPattern("ok +virtual host .*" + meaning);
        assertThat(there.withInput("send " + queue + " hi --create\nreceive " + queue)
                        .ok("run", "-")
                        .lines())
                .containsExactly("hi");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            amqp+ssl://u:p@a/v                                    | amqps://u@a/v {}
            rabbitmqs://a/v/                                      | amqps://a/v {}
            rabbitmq://a:5671/v                                   | amqps://a:5671/v {}
            amqp://a//?ssl=1&login_method=EXTERNAL                | amqps://a// {auth_mechanism=EXTERNAL}
            amqp://a?ssl_ca_certs=ca&ssl_cert_reqs=CERT_REQUIRED  | amqps://a {cacertfile=ca, verify=verify_peer}
            amqp://a?ssl_options=%7B%27ca_certs%27%3A+%27/ca%27%2C+%27keyfile%27%3A+None%7D | amqps://a {cacertfile=/ca}
            nio+ssl://a:1                                         | ssl://a:1 {}
            tcp://a?sslEnabled=true&user=me@corp&password=p@ss    | artemis+ssl://me%40corp@a {}
            tcp://a?type=CF#tcp://b                               | artemis://a,b {ha=true}
            ignite://a:47500..47509,b                             | ignite://a:47500..47509,b {}
            ws://a/ws?next=x,amqp://b                             | ws://a/ws {next=x,amqp://b}
            """)
    void itMeans(String pasted, String meaning) {
        BrokerUrl url = PastedUrl.parse(pasted);

        assertThat(url + " " + url.query()).isEqualTo(meaning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            amqps://RABBIT?verify=verify_none                           | always verifies
            amqps://RABBIT?verify=false                                 | always verifies
            amqps://RABBIT?no_verify_ssl=1                              | always verifies
            amqp://RABBIT?ssl_options={'cert_reqs': 0}                  | always verifies
            amqp://RABBIT?ssl_options={'ciphers': 'HIGH'}               | unknown parameter 'ciphers'
            amqp://RABBIT?ssl_options=yes                               | cannot read
            amqp://RABBIT?ssl=ture                                      | true or false
            amqp://RABBIT?verify=verify_peer                            | does not use TLS
            amqps://RABBIT?verify=verify_none&verify=verify_peer        | twice
            amqps://RABBIT?server_name_indication=other                 | cannot honour
            amqp://RABBIT?auth_mechanism=gssapi                         | plain or external
            amqps://u:hunter2@DOWN,amqp://RABBIT                        | use of TLS
            amqp://u:hunter2@DOWN;amqp://u:other@RABBIT                 | their password
            amqp://DOWN/a,amqp://RABBIT/b                               | their virtual host
            ssl://CLASSIC?socket.verifyHostName=false                   | always verifies
            failover:(ssl://CLASSIC?verifyHostName=false)               | always verifies
            failover:(ssl://DOWN,tcp://CLASSIC)?jms.password=hunter2    | unencrypted
            tcp://ARTEMIS?sslEnabled=true&verifyHost=false              | always verifies
            tcp://ARTEMIS?sslEnabled=true&trustAll=true                 | always verifies
            tcp://ARTEMIS?sslEnabled=true&crlPath=crl                   | cannot honour
            tcp://ARTEMIS?sslEnabled=true&keyStoreType=PKCS11           | cannot honour
            tcp://ARTEMIS?trustStorePath=t&trustStorePassword=hunter2   | does not use TLS
            (tcp://DOWN?sslEnabled=true,tcp://ARTEMIS)?password=hunter2 | use of TLS
            amqp://RABBIT..65000                                        | the port a number
            http://RABBIT/sockjs                                        | write ws://
            localhost:5672                                              | put amqp://
            vm://localhost                                              | mem:
            jdbc:ignite:thin://DOWN                                     | ignite://
            """)
    void itIsRefusedWithTheReason(String pasted, String reason) {
        assertThat(on(pasted).run("send", "q", "x").assertFailed(2, reason).err())
                .doesNotContain("hunter2");
    }

    @Test
    void aContextKeepsOneAndShowsNoPassword() throws Exception {
        String masked =
                PasswordMaskingUtil.wrap(PasswordMaskingUtil.getDefaultCodec().encode(EmbeddedArtemis.PASSWORD));
        String url = "(tcp://127.0.0.1:" + EmbeddedArtemis.shared().port() + ")?user=admin;password=" + masked;
        mqsh.ok("context", "add", "a", url);
        mqsh.ok("context", "add", "b", "(tcp://a:1,tcp://b:1)?ha=true&password=x@hunter2&keyStorePassword=hunter2");

        mqsh.ok("--context", "a", "wait", "--timeout", "0");
        assertThat(mqsh.ok("context", "list").out()).doesNotContain("hunter2", "ENC(");
    }
}
