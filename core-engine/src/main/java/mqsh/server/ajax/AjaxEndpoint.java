package mqsh.server.ajax;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.FORBIDDEN;
import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.model.InvalidValueException;
import mqsh.model.account.User;
import mqsh.server.http.Endpoint;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Responses;

/** {@code /amq}: ActiveMQ's Ajax protocol, on the default virtual host. A POST sends or listens, and a GET polls. */
public final class AjaxEndpoint implements Endpoint {
    private static final int MAX_SESSIONS = 1000;
    private static final int MAX_BODY_BYTES = 16 << 20;

    /** {@code clientId} keeps a browser's windows apart, since they share the cookie. */
    private record Key(String user, String cookie, String clientId) {}

    private final Map<Key, AjaxSession> sessions = new HashMap<>();

    @Override
    public int maxBodyBytes(HttpCall call) {
        return call.loginOrGuest() == null ? SMALL_BODY_BYTES : MAX_BODY_BYTES;
    }

    @Override
    public void serve(HttpCall call) {
        User user = call.loginOrGuest();
        HttpMethod method = call.head().method();
        if (user == null) {
            call.respond(Responses.loginNeeded());
        } else if (!method.equals(HttpMethod.GET) && !method.equals(HttpMethod.POST)) {
            call.respond(Responses.error(METHOD_NOT_ALLOWED, "POST to send or listen, and GET to poll"));
        } else {
            try {
                serve(call, user, AjaxForm.of(call));
            } catch (BrokerException refusal) {
                boolean denied = refusal.code() == ReplyCode.ACCESS_REFUSED || refusal.code() == ReplyCode.NOT_ALLOWED;
                call.respond(Responses.error(denied ? FORBIDDEN : BAD_REQUEST, refusal.replyText()));
            } catch (InvalidValueException malformed) {
                call.respond(Responses.error(BAD_REQUEST, malformed.getMessage()));
            }
        }
        call.loop().endBatchSoon();
    }

    private void serve(HttpCall call, User user, AjaxForm form) {
        String alarm = call.loop().broker().alarm().reason();
        if (alarm != null && form.sends()) {
            call.respond(Responses.error(SERVICE_UNAVAILABLE, "nothing was sent: " + alarm));
            return;
        }
        String presented = cookie(call);
        Key key = new Key(user.name(), presented.isEmpty() ? UUID.randomUUID().toString() : presented, form.clientId());
        AjaxSession known = sessions.get(key);
        if (known == null && sessions.size() >= MAX_SESSIONS) {
            call.respond(Responses.error(SERVICE_UNAVAILABLE, "there are " + MAX_SESSIONS + " Ajax sessions already"));
            return;
        }
        AjaxSession session = known != null ? known : new AjaxSession(call, user, () -> sessions.remove(key));
        sessions.put(key, session);
        // Like a servlet container, it sets the cookie for each new session.
        session.serve(new AjaxCall(call, known == null ? key.cookie() : null), form);
    }

    private static String cookie(HttpCall call) {
        List<Cookie> cookies =
                ServerCookieDecoder.LAX.decodeAll(call.head().headers().get(HttpHeaderNames.COOKIE, ""));
        return cookies.stream()
                .filter(cookie -> cookie.name().equals(AjaxCall.COOKIE))
                .map(Cookie::value)
                .filter(value -> value.matches("[0-9a-f-]{36}"))
                .findFirst()
                .orElse("");
    }
}
