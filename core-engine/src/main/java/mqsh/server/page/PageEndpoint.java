package mqsh.server.page;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import mqsh.broker.error.BrokerException;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.account.User;
import mqsh.server.http.Endpoint;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Responses;
import mqsh.topology.graph.GraphPage;
import org.jspecify.annotations.Nullable;

/** Serves the page at {@code /}, and its files and requests below {@code /page}. Only the requests need a login. */
public final class PageEndpoint implements Endpoint {
    private static final String CONTENT_SECURITY_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:;"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript");
    /** Room for a body of 4 MiB in Base64, with its headers. */
    private static final int MAX_REQUEST_BYTES = 6 << 20;

    private final PageTraffic traffic = new PageTraffic();
    private final DecodingThread decoding;

    public PageEndpoint(@Nullable BodyReader reader) {
        decoding = new DecodingThread(reader == null ? new PlainBodyReader() : reader);
    }

    @Override
    public int maxBodyBytes(HttpCall call) {
        return call.loginOrGuest() == null ? SMALL_BODY_BYTES : MAX_REQUEST_BYTES;
    }

    @Override
    public void serve(HttpCall call) {
        String path = String.join("/", call.path());
        switch (path) {
            case "" -> call.respond(file("index.html"));
            case "page/login" -> read(call, PageTopology::login);
            case "page/state" -> read(call, PageTopology::state);
            case "page/bindings" -> read(call, PageBindings::list);
            case "page/browse" -> readBodies(call, PageQueues::browse);
            case "page/decoded" -> readBodies(call, PageQueues::decodedBody);
            case "page/traffic" -> readBodies(call, traffic::poll);
            case "page/stop" -> read(call, traffic::stop);
            case "page/route" -> read(call, PageSending::route);
            case "page/body" ->
                handle(
                        call,
                        request ->
                                call.respond(Responses.of(OK, "application/octet-stream", PageQueues.body(request))));
            case "page/send" -> change(call, PageSending::send);
            case "page/take" -> change(call, PageQueues::take);
            case "page/purge" -> change(call, PageQueues::purge);
            case "page/consequences" ->
                read(call, request -> Removal.of(request).consequences());
            case "page/remove" -> change(call, request -> Removal.of(request).carryOut());
            default ->
                call.respond(
                        path.matches("page/[a-z]+\\.(js|css)")
                                ? file(call.path().get(1))
                                : Responses.notFound());
        }
    }

    private static void read(HttpCall call, Function<PageRequest, FieldTable> work) {
        handle(call, request -> call.respond(Responses.json(work.apply(request))));
    }

    private void readBodies(HttpCall call, Function<PageRequest, DecodingThread.Response> work) {
        handle(call, request -> {
            if (decoding.isBusy()) {
                call.respond(Responses.error(SERVICE_UNAVAILABLE, "the broker is busy with other pages"));
            } else {
                decoding.respond(call, work.apply(request));
            }
        });
    }

    private static void change(HttpCall call, Function<PageRequest, FieldTable> work) {
        long mark = call.loop().broker().scheduler().longWork().mark();
        handle(call, request -> {
            FieldTable result = work.apply(request);
            request.broker().runPending();
            call.respondWhenDurable(mark, Responses.json(result));
        });
    }

    /**
     * Takes only POST, so that following a link does nothing. A failed login gets no {@code WWW-Authenticate} header,
     * because the page has a login form of its own.
     */
    private static void handle(HttpCall call, Consumer<PageRequest> work) {
        User user = call.loginOrGuest();
        if (!call.head().method().equals(HttpMethod.POST)) {
            call.respond(Responses.error(METHOD_NOT_ALLOWED, "this path takes POST"));
        } else if (user == null) {
            call.respond(Responses.notAuthorised("Login failed"));
        } else {
            try {
                call.loop().broker().runPending();
                work.accept(new PageRequest(call, user));
            } catch (BrokerException | InvalidValueException refusal) {
                call.respond(Responses.error(BAD_REQUEST, String.valueOf(refusal.getMessage())));
            }
        }
    }

    private static FullHttpResponse file(String name) {
        if (GraphPage.SCRIPTS.contains(name) || name.equals(GraphPage.STYLE)) {
            return file(name, GraphPage.resource(name).getBytes(UTF_8));
        }
        try (InputStream in = PageEndpoint.class.getResourceAsStream(name)) {
            return in == null ? Responses.notFound() : file(name, in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static FullHttpResponse file(String name, byte[] content) {
        FullHttpResponse response =
                Responses.of(OK, TYPES.get(name.substring(name.indexOf('.') + 1)) + "; charset=UTF-8", content);
        response.headers().set(HttpHeaderNames.CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY);
        return response;
    }
}
