package mqsh.cli.stomp;

import java.nio.file.Path;
import java.util.List;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.support.Json;
import mqsh.cli.testing.Cli;
import mqsh.testing.ApiClient;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** RabbitMQ reads escapes in CONNECT, where STOMP has none. */
class BackslashIT {
    @ParameterizedTest
    @ValueSource(strings = {"3.10", "4.0", "4.3"})
    void aPasswordWithABackslashLogsIn(String series, @TempDir Path home) {
        RabbitMq rabbit = RabbitMq.node(series);
        ApiClient api = rabbit.api();
        String vhost = api.createVhost();
        try {
            // One that is no escape, and one that is.
            for (String password : List.of("p:a\\tb", "a\\nb\\\\")) {
                api.call(
                        "PUT",
                        "users/" + vhost,
                        Json.object().put("password", password).put("tags", "").toString());
                api.call(
                        "PUT",
                        "permissions/" + vhost + "/" + vhost,
                        "{\"configure\":\".*\",\"write\":\".*\",\"read\":\".*\"}");
                String login = "://" + vhost + ":" + BrokerUrl.encode(password);
                for (String url : List.of(
                        "stomp" + login + "@127.0.0.1:" + rabbit.stompPort(),
                        "ws" + login + "@127.0.0.1:" + rabbit.webStompPort() + "/ws")) {
                    Cli mqsh = Cli.in(home).on(url, api.url());
                    mqsh.ok("send", "topic://t", "x", "--vhost", vhost);
                    mqsh.on(url.replace("@", "x@"))
                            .run("send", "topic://t", "x", "--vhost", vhost)
                            .assertFailed(6, "login");
                }
            }
        } finally {
            api.call("DELETE", "users/" + vhost, "");
            api.deleteVhost(vhost);
        }
    }
}
