package mqsh.server.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Locale;
import java.util.stream.Stream;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;

/** Answers, with errors in the form of RabbitMQ's management API. */
public final class Responses {
    public static final String JSON_TYPE = "application/json";
    private static final JsonFactory JSON = new JsonFactory();

    private interface JsonContent {
        void writeTo(JsonGenerator out) throws IOException;
    }

    private Responses() {}

    public static FullHttpResponse of(HttpResponseStatus status, String contentType, byte[] body) {
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body));
        HttpUtil.setContentLength(response, body.length);
        return describe(response, contentType);
    }

    public static <T extends HttpResponse> T describe(T response, String contentType) {
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, contentType)
                .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
                .set("x-content-type-options", "nosniff");
        return response;
    }

    public static FullHttpResponse empty(HttpResponseStatus status) {
        FullHttpResponse response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status);
        HttpUtil.setContentLength(response, 0);
        return response;
    }

    public static FullHttpResponse json(FieldValue value) {
        return json(HttpResponseStatus.OK, value);
    }

    public static FullHttpResponse json(HttpResponseStatus status, FieldValue value) {
        return json(status, out -> FieldJson.write(out, value));
    }

    /** Each element is written as it is made, so a long list is never held as tables. */
    public static FullHttpResponse jsonArray(Stream<? extends FieldValue> elements) {
        return json(HttpResponseStatus.OK, out -> {
            out.writeStartArray();
            for (Iterator<? extends FieldValue> each = elements.iterator(); each.hasNext(); ) {
                FieldJson.write(out, each.next());
            }
            out.writeEndArray();
        });
    }

    public static FullHttpResponse error(HttpResponseStatus status, String reason) {
        return error(status, status.reasonPhrase().toLowerCase(Locale.ROOT).replace(' ', '_'), reason);
    }

    public static FullHttpResponse error(HttpResponseStatus status, String error, String reason) {
        return json(
                status,
                FieldTable.builder().put("error", error).put("reason", reason).build());
    }

    public static FullHttpResponse notFound() {
        return error(HttpResponseStatus.NOT_FOUND, "Object Not Found", "Not Found");
    }

    public static FullHttpResponse notAuthorised(String reason) {
        return error(HttpResponseStatus.UNAUTHORIZED, "not_authorised", reason);
    }

    /** A 401 with the header that makes a browser ask for a login. */
    public static FullHttpResponse loginNeeded() {
        FullHttpResponse response = notAuthorised("Login failed");
        response.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"mqsh\", charset=\"UTF-8\"");
        return response;
    }

    /** Allows every method and header, because {@link OriginGuard} has already admitted the origin. */
    static FullHttpResponse preflight(HttpRequest request) {
        FullHttpResponse response = empty(HttpResponseStatus.OK);
        response.headers()
                .set(HttpHeaderNames.ACCESS_CONTROL_ALLOW_METHODS, "GET, HEAD, PUT, POST, DELETE, OPTIONS")
                .set(
                        HttpHeaderNames.ACCESS_CONTROL_ALLOW_HEADERS,
                        request.headers().get(HttpHeaderNames.ACCESS_CONTROL_REQUEST_HEADERS, "authorization"));
        return response;
    }

    public static JsonGenerator generator(ByteArrayOutputStream bytes) {
        try {
            return JSON.createGenerator(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static FullHttpResponse json(HttpResponseStatus status, JsonContent content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = generator(bytes)) {
            content.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return of(status, JSON_TYPE, bytes.toByteArray());
    }
}
