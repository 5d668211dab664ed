package mqsh.cli.driver.management;

import static mqsh.cli.testing.ScriptedHttp.HANG_UP;
import static mqsh.cli.testing.ScriptedHttp.answer;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.function.Function;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.ScriptedHttp;
import mqsh.testing.ApiClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The embedded broker's API, behind a gateway that misbehaves. */
class HttpFaultsTest extends OnEmbedded {
    private ScriptedHttp gateway;

    @AfterEach
    void closeGateway() throws IOException {
        gateway.close();
    }

    private Cli through(Function<ScriptedHttp.Request, String> script) throws IOException {
        gateway = new ScriptedHttp(script);
        return mqsh.with("MQSH_API", gateway.url());
    }

    private String forward(ScriptedHttp.Request request) {
        String api = broker.apiUrl().replaceFirst("//.*@", "//").replaceFirst("/$", "");
        return answer(request.forwardTo(new ApiClient(api, "guest", "guest")));
    }

    private Cli losing(String method, String instead) throws IOException {
        return through(request -> request.method().equals(method) ? instead : forward(request));
    }

    @ParameterizedTest
    @ValueSource(strings = {HANG_UP, "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{" + HANG_UP})
    void aDeleteWhoseAnswerIsLostIsSentOnce(String instead) throws IOException {
        mqsh.ok("vhost", "create", "shop");

        losing("DELETE", instead).run("vhost", "delete", "shop", "--force").assertFailed(8, "may or may not");

        assertThat(gateway.requests("DELETE")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"POST", "DELETE"})
    void applyRepeatsNeitherAPostNorADelete(String method) throws IOException {
        mqsh.ok("queue", "create", "old");
        Files.writeString(
                home.resolve("t.yaml"), "queues: [{name: q}]\nbindings: [{source: amq.topic, destination: q}]");

        losing(method, HANG_UP).run("topology", "apply", "t.yaml", "--prune").assertFailed(8, "apply again");

        assertThat(gateway.requests(method)).hasSize(1);
    }

    @Test
    void applyMakesALostBindingThroughAnotherNode() throws IOException {
        Files.writeString(
                home.resolve("t.yaml"), "queues: [{name: q}]\nbindings: [{source: amq.topic, destination: q}]");
        Cli cli = losing("POST", HANG_UP);

        cli.with(
                        "MQSH_API",
                        gateway.url() + ","
                                + URI.create(broker.apiUrl()).getAuthority().replaceFirst(".*@", ""))
                .ok("topology", "apply", "t.yaml");

        assertThat(gateway.requests("POST")).hasSize(1);
        mqsh.ok("topology", "diff", "t.yaml");
    }

    @Test
    void aGatewayThatTimesOutLeavesAChangeInDoubt() throws IOException {
        losing("PUT", answer(504, "<html>")).run("vhost", "create", "shop").assertFailed(8, "504");
    }

    @Test
    void aRefusalIsNeverWithoutAReason() throws IOException {
        losing("PUT", answer(400, "{\"error\":\"bad_request\",\"reason\":\"\"}"))
                .run("vhost", "create", "shop")
                .assertFailed(6, "vhosts/shop: bad_request");
    }

    @Test
    void interimAnswersArePassedOver() throws IOException {
        Cli cli = through(request ->
                "HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + forward(request));

        cli.ok("vhost", "create", "shop");

        assertThat(cli.ok("vhost", "list").out()).contains("shop");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n9;x=y\r\n[{\"name\":\r\n8\r\n\"shop\"}]\r\n0\r\nA: b\r\n\r\n",
                "HTTP/1.0 200 OK\n\n[{\"name\":\"shop\"}]" + HANG_UP
            })
    void aBodyMayEndInAnyWayThatHttpAllows(String bytes) throws IOException {
        assertThat(through(request -> bytes).ok("vhost", "list").out()).contains("shop");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "AMQP",
                "HTTP/1.1 abc\r\n\r\n",
                "HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\n",
                "HTTP/1.1 200 OK\r\nContent-Length: 4000000000\r\n\r\n",
                "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n[]\r\n" + HANG_UP
            })
    void aMalformedAnswerIsAClearFailure(String bytes) throws IOException {
        through(request -> bytes).run("vhost", "list").assertFailed(5, "cannot reach the management API");
    }

    @Test
    void aServerThatClosesAfterEachAnswerStillGetsEachRead() throws IOException {
        assertThat(through(request -> forward(request) + HANG_UP)
                        .ok("queue", "list", "-o", "json")
                        .json())
                .isEmpty();
        assertThat(gateway.requests()).hasSizeGreaterThan(1);
    }

    @Test
    void requestsShareAConnection() throws IOException {
        Cli cli = through(this::forward);
        cli.ok("topology", "lint");

        assertThat(gateway.connections()).isLessThan(gateway.requests().size());
    }

    @Test
    void aTimeOutEndsACommandOnAnApiThatHasFrozen() throws IOException {
        mqsh.ok("send", "orders", "x", "--create");
        Cli frozen = through(request -> "");

        frozen.run("receive", "orders", "--where", "true", "--timeout", "1s").assertFailed(6, "no answer in time");
        assertThat(gateway.requests()).hasSize(1);
    }

    @Test
    void aTokenReplacesTheLogin() throws IOException {
        Cli cli = through(request -> request.headers().get("Authorization").startsWith("Bearer eyJ")
                ? forward(request)
                : answer(401, "{\"error\":\"not_authorised\",\"reason\":\"HTTP access denied: basic auth disabled\"}"));

        cli.run("vhost", "list").assertFailed(6, "--http-header 'Authorization: Bearer TOKEN'");
        cli.ok("vhost", "list", "--http-header", "Authorization: Bearer eyJa.b.c");
        cli.with("MQSH_API", gateway.url().replace("//", "//:eyJa.b.c@")).ok("vhost", "list");
        cli.run("user", "delete", "guest", "--http-header", "Authorization: Bearer eyJa.b.c")
                .assertFailed(6, "the login that you are using");
    }
}
