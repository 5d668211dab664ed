package mqsh.server.web;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Function;
import mqsh.broker.error.BrokerException;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.account.User;
import mqsh.server.http.Endpoint;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Responses;
import mqsh.topology.graph.GraphPage;

/** The page at {@code /}, and under {@code /page} its files and its requests, which need a login. */
final class PageEndpoint implements Endpoint {
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:;"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript");
    /** A body of 4 MiB in Base64, and its headers. */
    private static final int MAX_REQUEST_BYTES = 6 << 20;

    private final PageTopology topology = new PageTopology();
    private final PageQueues queues = new PageQueues();
    private final PageTraffic traffic = new PageTraffic();

    @Override
    public int maxBodyBytes(HttpCall call) {
        return call.loginOrGuest() == null ? SMALL_BODY_BYTES : MAX_REQUEST_BYTES;
    }

    @Override
    public void serve(HttpCall call) {
        String path = String.join("/", call.path());
        switch (path) {
            case "" -> call.respond(file("index.html"));
            case "page/login" -> look(call, PageTopology::login);
            case "page/state" -> look(call, topology::state);
            case "page/look" -> look(call, queues::look);
            case "page/traffic" -> look(call, traffic::poll);
            case "page/stop" -> look(call, traffic::stop);
            case "page/route" -> look(call, PageSending::route);
            case "page/body" ->
                call.respond(
                        answer(call, request -> Responses.of(OK, "application/octet-stream", queues.body(request))));
            case "page/send" -> change(call, PageSending::send);
            case "page/take" -> change(call, queues::take);
            case "page/purge" -> change(call, queues::purge);
            case "page/delete" -> change(call, queues::delete);
            default ->
                call.respond(
                        path.matches("page/[a-z]+\\.(js|css)")
                                ? file(call.path().get(1))
                                : Responses.notFound());
        }
    }

    private static void look(HttpCall call, Function<PageRequest, FieldTable> work) {
        call.respond(answer(call, work.andThen(Responses::json)));
    }

    private static void change(HttpCall call, Function<PageRequest, FieldTable> work) {
        long mark = call.loop().broker().scheduler().longWork().mark();
        FullHttpResponse response = answer(call, work.andThen(Responses::json));
        call.loop().broker().runPending();
        if (response.status().equals(OK)) {
            call.respondWhenDurable(mark, response);
        } else {
            call.respond(response);
        }
    }

    /** Only to a POST, which following a link never is. A refusal has no challenge, as the page has a login form. */
    private static FullHttpResponse answer(HttpCall call, Function<PageRequest, FullHttpResponse> work) {
        User user = call.loginOrGuest();
        if (!call.head().method().equals(HttpMethod.POST)) {
            return Responses.error(METHOD_NOT_ALLOWED, "this path takes POST");
        } else if (user == null) {
            return Responses.notAuthorised("Login failed");
        }
        try {
            call.loop().broker().runPending();
            return work.apply(new PageRequest(call, user));
        } catch (BrokerException | InvalidValueException refusal) {
            return Responses.error(BAD_REQUEST, String.valueOf(refusal.getMessage()));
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
        response.headers().set(HttpHeaderNames.CONTENT_SECURITY_POLICY, POLICY);
        return response;
    }
}
