package mqsh.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guard and the limits, through a bare socket, since HTTP clients will not send such requests. */
class HttpListenerTest {
    private static final String LOGIN = "Authorization: Basic Z3Vlc3Q6Z3Vlc3Q=\r\n";
    private static final String LAST = "Connection: close\r\n\r\n";

    private final List<String> notices = new CopyOnWriteArrayList<>();
    private final EmbeddedBroker broker = EmbeddedBroker.builder()
            .allowOrigin("HTTPS://App.example:443/")
            .notices(notices::add)
            .start();

    @AfterEach
    void stop() {
        broker.close();
        assertThat(notices).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:15672, , 200",
        "127.0.0.1, , 200",
        "[::1]:1, , 200",
        "app.example:15672, , 200",
        "other.example, , 403",
        "localhost.other.example, , 403",
        "neighbour, , 403",
        "other.example, Origin: http://other.example, 403",
        "localhost:1, Origin: http://localhost:1, 200",
        "localhost:1, Origin: http://localhost:2, 403",
        "localhost, Origin: https://app.example, 200",
        "localhost, Origin: http://app.example, 403",
        "localhost, Origin: null, 403",
        "localhost, Sec-Fetch-Site: cross-site, 403",
        "localhost, Sec-Fetch-Site: same-origin, 200"
    })
    void aForeignPageGetsNothingEvenWithALogin(String host, String header, int status) throws IOException {
        String answer = exchange("PUT /api/vhosts/made HTTP/1.1\r\nHost: " + host + "\r\n"
                + (header == null ? "" : header + "\r\n") + LOGIN + LAST);
        assertThat(answer).startsWith("HTTP/1.1 " + (status == 200 ? 201 : status));
        assertThat(answer.contains("access-control-allow-origin"))
                .isEqualTo(status == 200 && header != null && header.startsWith("Origin"));
        assertThat(broker.<Boolean>call(state -> state.findVirtualHost("made") != null))
                .isEqualTo(status == 200);
    }

    @Test
    void anAllowedPageGetsItsPreflight() throws IOException {
        assertThat(exchange(
                        "OPTIONS /api/queues HTTP/1.1\r\nOrigin: https://app.example\r\nAccess-Control-Request-Headers: authorization\r\n"
                                + LAST))
                .contains(
                        "200 OK",
                        "access-control-allow-origin: https://app.example",
                        "access-control-allow-headers: authorization");
    }

    @ParameterizedTest
    @CsvSource({"rabbitmq, true", "mq.prod.svc.cluster.local, true", "mq.example, true", "other.example, false"})
    void beyondLoopbackPrivateNamesAndTheGivenOneAreItsOwn(String host, boolean admitted) throws IOException {
        OriginGuard guard = new OriginGuard(new HttpSettings("mq.example", Set.of(), List.of(), notices::add));
        InetAddress elsewhere = InetAddress.getByAddress(new byte[] {(byte) 192, 0, 2, 1});
        assertThat(guard.refusal(new DefaultHttpHeaders().set("Host", host), false, elsewhere) == null)
                .isEqualTo(admitted);
    }

    @Test
    void badRequestsAreRefusedWithTheirCause() throws IOException {
        assertThat(exchange("GET /api/overview HTTP/1.1\r\n" + LAST)).contains("401", "www-authenticate: Basic");
        assertThat(exchange("GET /api/overview HTTP/1.1\r\nAuthorization: Basic !\r\n" + LAST))
                .contains("401");
        assertThat(exchange("GET /api/queues/%zz HTTP/1.1\r\n" + LOGIN + LAST)).contains("400", "hexadecimal");
        assertThat(exchange("CONNECT\nlogin:guest\n\n")).contains("400", "speaks HTTP");
        assertThat(exchange("GET / HTTP/1.1\r\nX: " + "x".repeat(40_000) + "\r\n" + LAST))
                .contains("431");
        assertThat(exchange("POST /api/definitions HTTP/1.1\r\nContent-Length: 2000000\r\n" + LAST))
                .contains("413");
        assertThat(exchange("POST /api/definitions HTTP/1.1\r\nContent-Length: 9000000000\r\n" + LOGIN + LAST))
                .contains("413");
        assertThat(exchange("POST /api/definitions HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n200000\r\n"
                        + "x".repeat(1_200_000)))
                .contains("413");
        assertThat(exchange("PUT /api/vhosts/v HTTP/1.1\r\nContent-Length: 5000\r\n" + LOGIN + LAST + "[".repeat(5000)))
                .contains("400", "nested");
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() throws IOException {
        String queue = " /api/queues/%2F/q HTTP/1.1\r\n" + LOGIN;
        String answers = exchange("GET" + queue + "\r\nPUT" + queue
                + "Expect: 100-continue\r\nContent-Length: 2\r\n\r\n{}HEAD" + queue + "\r\nDELETE" + queue + LAST);
        assertThat(Pattern.compile("HTTP/1.1 (\\d+)").matcher(answers).results().map(status -> status.group(1)))
                .containsExactly("404", "100", "201", "200", "204");
        assertThat(answers).doesNotContain("messages_ready");
    }

    /** Everything up to the end of an answer that closes the connection. */
    private String exchange(String request) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), broker.port(Protocol.HTTP))) {
            socket.setSoTimeout(10_000);
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
