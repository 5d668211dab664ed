package mqsh.server.http;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.CONTINUE;
import static io.netty.handler.codec.http.HttpResponseStatus.FORBIDDEN;
import static io.netty.handler.codec.http.HttpResponseStatus.INTERNAL_SERVER_ERROR;
import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE;
import static io.netty.handler.codec.http.HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.function.Function;
import mqsh.server.net.BrokerLoop;
import mqsh.server.net.BufferBudget;
import mqsh.server.net.SocketEnds;
import org.jspecify.annotations.Nullable;

/** Reads one socket's requests, one at a time: the next waits until the last one's answer has been sent. */
final class HttpConnection extends ChannelInboundHandlerAdapter {
    private static final int MAX_HEAD_BYTES = 32 << 10;
    private static final int IDLE_SECONDS = 60;
    /** Closing while a refused request still arrives would reset the socket before the client reads why. */
    private static final int LINGER_SECONDS = 2;

    private enum State {
        READING,
        ANSWERING,
        SENDING,
        REFUSED
    }

    private record Request(HttpCall call, Endpoint endpoint, int maxBodyBytes) {}

    private final SocketEnds ends;
    private final BrokerLoop loop;
    private final OriginGuard guard;
    private final BufferBudget.Share input;
    private final BufferBudget.Share output;
    private final Function<String, Endpoint> endpoints;
    private final ArrayDeque<HttpObject> unread = new ArrayDeque<>();
    private State state = State.READING;
    private @Nullable Request request;

    private HttpConnection(SocketEnds ends, BrokerLoop loop, OriginGuard guard, Function<String, Endpoint> endpoints) {
        this.ends = ends;
        this.loop = loop;
        this.guard = guard;
        this.input = loop.input().shareFor(ends.channel());
        this.output = loop.output().shareFor(ends.channel());
        this.endpoints = endpoints;
    }

    static void install(
            ChannelPipeline pipeline, BrokerLoop loop, OriginGuard guard, Function<String, Endpoint> endpoints) {
        pipeline.addLast(
                new IdleStateHandler(true, 0, 0, IDLE_SECONDS, SECONDS),
                new HttpServerCodec(new HttpDecoderConfig()
                        .setMaxInitialLineLength(MAX_HEAD_BYTES)
                        .setMaxHeaderSize(MAX_HEAD_BYTES)),
                new HttpConnection(SocketEnds.of(pipeline.channel()), loop, guard, endpoints));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object part) {
        if (part instanceof HttpObject http && loop.isRunning()) {
            unread.add(http);
            readOn();
        } else {
            ReferenceCountUtil.release(part);
            close();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent && state == State.ANSWERING && request != null) {
            request.call()
                    .respond(Responses.error(SERVICE_UNAVAILABLE, "timed out; the request may still take effect"));
        } else if (event instanceof IdleStateEvent) {
            close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException || cause.getCause() instanceof IOException)) {
            loop.report(cause);
        }
        close();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        unread.forEach(ReferenceCountUtil::release);
        unread.clear();
    }

    void hold(long bytes) {
        input.hold(bytes);
    }

    ChannelFuture send(HttpRequest head, FullHttpResponse response) {
        boolean keepAlive = HttpUtil.isKeepAlive(head);
        prepare(head, response, keepAlive);
        return sendLast(response, keepAlive);
    }

    void sendPart(HttpRequest head, @Nullable HttpResponse first, byte[] part, Runnable next) {
        if (first != null) {
            prepare(head, first, staysOpenAfterParts(head));
            HttpUtil.setTransferEncodingChunked(first, takesChunks(head));
            ends.channel().write(first).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
        }
        output.hold(part.length);
        ends.channel()
                .writeAndFlush(new DefaultHttpContent(Unpooled.wrappedBuffer(part)))
                .addListener(ChannelFutureListener.CLOSE_ON_FAILURE)
                .addListener(written -> next.run());
    }

    void sendLastPart(HttpRequest head, byte[] part) {
        sendLast(new DefaultLastHttpContent(Unpooled.wrappedBuffer(part)), staysOpenAfterParts(head))
                .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    private static boolean takesChunks(HttpRequest head) {
        return !head.protocolVersion().equals(HttpVersion.HTTP_1_0);
    }

    /** Whether the connection stays open after a response in parts. Without chunks, closing is what marks the end. */
    private static boolean staysOpenAfterParts(HttpRequest head) {
        return takesChunks(head) && HttpUtil.isKeepAlive(head);
    }

    private void prepare(HttpRequest head, HttpResponse response, boolean keepAlive) {
        String origin = head.headers().get(HttpHeaderNames.ORIGIN);
        if (origin != null) {
            response.headers()
                    .set(HttpHeaderNames.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
                    .set(HttpHeaderNames.ACCESS_CONTROL_ALLOW_CREDENTIALS, "true")
                    .set(HttpHeaderNames.VARY, "origin");
        }
        HttpUtil.setKeepAlive(response.headers(), head.protocolVersion(), keepAlive);
        state = State.SENDING;
        request = null;
    }

    private ChannelFuture sendLast(LastHttpContent last, boolean keepAlive) {
        input.hold(0);
        output.hold(last.content().readableBytes());
        return ends.channel().writeAndFlush(last).addListener(written -> {
            output.hold(0);
            if (keepAlive && written.isSuccess() && loop.isRunning()) {
                state = State.READING;
                if (!unread.isEmpty()) {
                    // This may be the end of a batch, and the next request needs a batch of its own.
                    ends.channel().eventLoop().execute(this::readOn);
                }
            } else {
                close();
            }
        });
    }

    void leave() {
        ends.channel().pipeline().remove(IdleStateHandler.class);
        ends.channel().pipeline().remove(this);
    }

    private void readOn() {
        while (!unread.isEmpty() && loop.isRunning() && (state == State.READING || state == State.REFUSED)) {
            HttpObject part = unread.remove();
            try {
                if (state == State.READING) {
                    read(part);
                }
            } catch (RuntimeException e) {
                refuse(INTERNAL_SERVER_ERROR, loop.report(e).replyText());
            } finally {
                ReferenceCountUtil.release(part);
            }
        }
        ends.channel().config().setAutoRead(unread.isEmpty());
    }

    private void read(HttpObject part) {
        if (part.decoderResult().cause() instanceof TooLongFrameException) {
            refuse(REQUEST_HEADER_FIELDS_TOO_LARGE, "the URL and the headers may each be " + MAX_HEAD_BYTES + " bytes");
        } else if (part.decoderResult().isFailure()) {
            refuse(BAD_REQUEST, "this port speaks HTTP, and that is not an HTTP request");
        } else if (part instanceof HttpRequest head) {
            begin(head);
        } else if (part instanceof HttpContent content && request != null) {
            Request current = request;
            int bodyBytes = current.call().append(content.content());
            // The body's array doubles as it grows.
            input.hold(part instanceof LastHttpContent ? 0 : 2L * bodyBytes);
            if (admitsBody(current, bodyBytes) && part instanceof LastHttpContent) {
                state = State.ANSWERING;
                current.endpoint().serve(current.call());
            }
        }
    }

    private void begin(HttpRequest head) {
        String refusal = guard.refusal(
                head.headers(), ends.details().flag("ssl"), ends.local().getAddress());
        if (refusal != null) {
            refuse(FORBIDDEN, refusal);
            return;
        }
        HttpCall call;
        try {
            call = new HttpCall(this, loop, ends, head);
        } catch (IllegalArgumentException e) {
            refuse(BAD_REQUEST, "the URL has a % that two hexadecimal digits do not follow");
            return;
        }
        Endpoint endpoint = head.method().equals(HttpMethod.OPTIONS)
                ? preflight -> preflight.respond(Responses.preflight(head))
                : endpoints.apply(call.path().isEmpty() ? "" : call.path().get(0));
        request = new Request(call, endpoint, endpoint.maxBodyBytes(call));
        if (admitsBody(request, HttpUtil.getContentLength(head, 0L)) && HttpUtil.is100ContinueExpected(head)) {
            ends.channel()
                    .writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, CONTINUE))
                    .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
        }
    }

    private boolean admitsBody(Request current, long bytes) {
        if (bytes > current.maxBodyBytes()) {
            refuse(
                    REQUEST_ENTITY_TOO_LARGE,
                    "with this login, a body may be at most " + current.maxBodyBytes() + " bytes");
        }
        return state == State.READING;
    }

    private void refuse(HttpResponseStatus status, String reason) {
        state = State.REFUSED;
        request = null;
        FullHttpResponse response = Responses.error(status, reason);
        HttpUtil.setKeepAlive(response, false);
        ends.channel().writeAndFlush(response).addListener(written -> {
            if (ends.channel() instanceof DuplexChannel socket) {
                socket.shutdownOutput().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
            }
        });
        Future<?> linger = ends.channel().eventLoop().schedule(this::close, LINGER_SECONDS, SECONDS);
        ends.channel().closeFuture().addListener(closed -> linger.cancel(false));
    }

    private void close() {
        SocketEnds.drop(ends.channel());
    }
}
