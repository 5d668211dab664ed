package mqsh.server.ajax;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.function.Consumer;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Responses;
import org.jspecify.annotations.Nullable;

/** A request to {@code /amq}, and the session cookie that its answer must set, if any. */
record AjaxCall(HttpCall http, @Nullable String newCookie) {
    static final String COOKIE = "JSESSIONID";

    boolean isOpen() {
        return http.ends().channel().isActive();
    }

    void answer(String type, String text, Consumer<Boolean> written) {
        FullHttpResponse response = Responses.of(HttpResponseStatus.OK, type + "; charset=UTF-8", text.getBytes(UTF_8));
        // A body may be XHTML, whose script a browser would run as this origin's.
        response.headers()
                .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox")
                .set("x-broker", "mqsh");
        if (newCookie != null) {
            response.headers().set(HttpHeaderNames.SET_COOKIE, COOKIE + "=" + newCookie + "; Path=/amq; HttpOnly");
        }
        http.respond(response, written);
    }
}
