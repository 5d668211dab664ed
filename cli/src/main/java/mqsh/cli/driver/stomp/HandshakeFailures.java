package mqsh.cli.driver.stomp;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocketHandshakeException;
import java.util.Optional;
import java.util.regex.Pattern;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.http.HeaderOptions;
import mqsh.cli.driver.http.WebClients;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;

/**
 * Says why a server did not open a WebSocket.
 *
 * @param base the endpoint's path, without SockJS's {@code /websocket}
 */
record HandshakeFailures(HttpClient http, Target target, String base) {
    void failIfRefused(WebSocketHandshakeException answer) {
        int status = answer.getResponse().statusCode();
        if (status == 401 || status == 403) {
            throw new RefusedException(target.url() + " refused the WebSocket with HTTP " + status
                    + ". Check the login, or pass a token or an origin with --http-header");
        }
    }

    /**
     * After a WebSocket was refused both at the path and at SockJS's {@code /websocket}: fails unless this is a SockJS
     * endpoint, whose other transport may work.
     */
    void requireSockJs(WebSocketHandshakeException direct, WebSocketHandshakeException sockJs) {
        BrokerUrl url = target.url();
        Optional<String> location = sockJs.getResponse()
                .headers()
                .firstValue("Location")
                .or(() -> direct.getResponse().headers().firstValue("Location"));
        if (location.isPresent()) {
            // What follows the path may be a session's id or a token.
            String place = location.get().replaceFirst("[?;#].*", "");
            throw url.scheme().equals("ws") && place.matches("(https|wss)://[^/]+" + Pattern.quote(base) + "(/.*)?")
                    ? new UnreachableException(
                            url + " redirects to TLS. Write " + place.replaceFirst("https", "wss"), direct)
                    : new RefusedException(
                            url + " redirects to " + place
                                    + ", probably to log in. Pass a session or a token: --http-header Cookie=JSESSIONID=..., or --http-header 'Authorization=Bearer ...'");
        }
        if (isSockJs()) {
            return;
        }
        throw new CannotConnectException(
                url.toString(),
                "it answered HTTP "
                        + direct.getResponse().statusCode()
                        + ", and is neither a WebSocket nor a SockJS endpoint. Check the path, such as /ws",
                direct);
    }

    private boolean isSockJs() {
        BrokerUrl url = target.url();
        HttpRequest.Builder info = HttpRequest.newBuilder(
                WebClients.uri(url.scheme().replace("ws", "http"), url, base + "/info", url.query()));
        HeaderOptions.forHttp(target).forEach(info::header);
        return WebClients.within(
                        target.connectTimeout(), http.sendAsync(info.build(), HttpResponse.BodyHandlers.ofString()))
                .thenApply(answer -> answer.body().contains("\"entropy\""))
                .exceptionally(noSockJs -> false)
                .join();
    }
}
