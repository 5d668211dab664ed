package mqsh.server.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.ByteArrayOutputStream;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import mqsh.broker.access.Users;
import mqsh.broker.error.BrokerException;
import mqsh.broker.session.Client;
import mqsh.broker.session.Transport;
import mqsh.model.FieldTable;
import mqsh.model.account.User;
import mqsh.server.net.BrokerLoop;
import mqsh.server.net.SocketEnds;
import org.jspecify.annotations.Nullable;

/** One request, and the way to answer it. */
public final class HttpCall {
    private final HttpConnection connection;
    private final BrokerLoop loop;
    private final SocketEnds ends;
    private final HttpRequest head;
    private final List<String> path;
    private final Map<String, List<String>> query;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private boolean answered;
    private boolean inParts;

    /** Throws {@link IllegalArgumentException} if the URL is badly escaped. */
    HttpCall(HttpConnection connection, BrokerLoop loop, SocketEnds ends, HttpRequest head) {
        this.connection = connection;
        this.loop = loop;
        this.ends = ends;
        this.head = head;
        // Netty reads the request line as ISO 8859-1, and some clients leave UTF-8 unescaped.
        QueryStringDecoder url = new QueryStringDecoder(new String(head.uri().getBytes(ISO_8859_1), UTF_8));
        this.path = Arrays.stream(url.rawPath().split("/"))
                .skip(1)
                .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
                .toList();
        this.query = url.parameters();
    }

    public BrokerLoop loop() {
        return loop;
    }

    public SocketEnds ends() {
        return ends;
    }

    public HttpRequest head() {
        return head;
    }

    /** The decoded segments, without empty ones at the end. */
    public List<String> path() {
        return path;
    }

    public @Nullable String query(String name) {
        List<String> values = query.get(name);
        return values == null ? null : values.get(0);
    }

    public byte[] body() {
        return body.toByteArray();
    }

    /** The user that basic authentication names, or null if there is none or the login is refused. */
    public @Nullable User login() {
        String header = head.headers().get(HttpHeaderNames.AUTHORIZATION, "");
        String scheme = "Basic ";
        if (!header.regionMatches(true, 0, scheme, 0, scheme.length())) {
            return null;
        }
        try {
            String[] login = new String(
                            Base64.getDecoder()
                                    .decode(header.substring(scheme.length()).strip()),
                            UTF_8)
                    .split(":", 2);
            return login.length < 2 ? null : loop.broker().users().authenticate(login[0], login[1], ends.isLoopback());
        } catch (IllegalArgumentException notBase64) {
            return null;
        }
    }

    /** Like {@link #login}, but a request without credentials counts as guest's, if guest may log in. */
    public @Nullable User loginOrGuest() {
        return head.headers().contains(HttpHeaderNames.AUTHORIZATION)
                ? login()
                : loop.broker().users().authenticate(Users.GUEST, Users.GUEST, ends.isLoopback());
    }

    /** Does the work as a connection of this user would, so that the same permissions apply. */
    public <T> T asClient(User user, String vhost, Function<Client, T> work) {
        Client client = loop.broker().connect(user, vhost, new RequestTransport(ends));
        try {
            return work.apply(client);
        } finally {
            client.close();
        }
    }

    /** Sends the response when the broker's batch ends. A second response is ignored. */
    public void respond(FullHttpResponse response) {
        respond(response, written -> {});
    }

    /** Sends the response, and then tells {@code written} whether it reached the socket. */
    public void respond(FullHttpResponse response, Consumer<Boolean> written) {
        if (!answered) {
            answered = true;
            loop.flushLater(
                    () -> connection.send(head, response).addListener(sent -> written.accept(sent.isSuccess())));
        } else {
            written.accept(false);
        }
    }

    /** Answers a change once the long work that began after {@code mark} is done, and all is on disk. */
    public void respondWhenDurable(long mark, FullHttpResponse response) {
        Runnable answer = () -> loop.broker()
                .whenDurable(
                        () -> respond(response),
                        problem -> respond(Responses.error(HttpResponseStatus.INTERNAL_SERVER_ERROR, problem)));
        loop.broker().scheduler().longWork().afterAllSince(mark, answer);
        loop.endBatchSoon();
    }

    /** Counts memory that the response needs against the broker's budget, until the response is sent. */
    public void hold(long bytes) {
        connection.hold(bytes);
    }

    /**
     * Sends a part of the answer, after the head if it is the first, and runs {@code next} once the part is written.
     */
    public void respondInPart(HttpResponse response, byte[] part, Runnable next) {
        if (!answered || inParts) {
            HttpResponse first = inParts ? null : response;
            answered = true;
            inParts = true;
            loop.flushLater(() -> connection.sendPart(head, first, part, next));
        }
    }

    public void endResponse(byte[] part) {
        loop.flushLater(() -> connection.sendLastPart(head, part));
    }

    /**
     * Hands the socket over to another protocol, in place of an answer. Only the HTTP codec stays in the pipeline, as a
     * WebSocket handshake expects.
     */
    public FullHttpRequest upgrade() {
        answered = true;
        connection.leave();
        return new DefaultFullHttpRequest(
                head.protocolVersion(),
                head.method(),
                head.uri(),
                Unpooled.EMPTY_BUFFER,
                head.headers(),
                EmptyHttpHeaders.INSTANCE);
    }

    /** Returns the body's size so far. */
    int append(ByteBuf bytes) {
        body.writeBytes(ByteBufUtil.getBytes(bytes));
        return body.size();
    }

    /** A client that lasts for one request, so the broker can never disconnect or block it. */
    private record RequestTransport(SocketEnds ends) implements Transport {
        @Override
        public boolean isOneRequest() {
            return true;
        }

        @Override
        public String name() {
            return ends.name();
        }

        @Override
        public FieldTable details() {
            return ends.details();
        }

        @Override
        public void disconnected(BrokerException why) {}

        @Override
        public void unblocked() {}
    }
}
