package mqsh.server.websocket;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketDecoderConfig;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import mqsh.server.http.Endpoint;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Responses;
import mqsh.server.net.BufferBudget;
import mqsh.server.net.SocketEnds;
import mqsh.server.stomp.Prefixes;
import mqsh.server.stomp.StompConnection;

/** {@code /ws}: turns a request into a STOMP connection, which then logs in as any other does. */
public record WebSocketEndpoint(Prefixes prefixes) implements Endpoint {
    /** A larger STOMP frame must come in pieces, since a WebSocket frame is held whole even before the login. */
    private static final int MAX_FRAME_BYTES = 17 << 20;

    @Override
    public void serve(HttpCall call) {
        HttpHeaders headers = call.head().headers();
        if (!call.head().method().equals(HttpMethod.GET)
                || !headers.containsValue(HttpHeaderNames.UPGRADE, "websocket", true)
                || !"13".equals(headers.get(HttpHeaderNames.SEC_WEBSOCKET_VERSION))) {
            call.respond(Responses.error(BAD_REQUEST, "/ws speaks STOMP over a plain WebSocket, without SockJS"));
            return;
        }
        Channel socket = call.ends().channel();
        WebSocketDecoderConfig limits = WebSocketDecoderConfig.newBuilder()
                .maxFramePayloadLength(MAX_FRAME_BYTES)
                .build();
        try {
            new WebSocketServerHandshaker13("/ws", "v12.stomp,v11.stomp,v10.stomp", limits) {
                @Override
                protected WebSocketFrameDecoder newWebsocketDecoder() {
                    return new BudgetedDecoder(limits, call.loop().input().shareFor(socket));
                }
            }.handshake(socket, call.upgrade()).addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
        } catch (WebSocketHandshakeException incomplete) {
            SocketEnds.drop(socket);
            return;
        }
        WebSocketBytes bytes = new WebSocketBytes();
        socket.pipeline()
                .addLast(bytes, new StompConnection(socket, call.loop(), prefixes, "Web STOMP", bytes::frameWritten));
    }

    /** Counts the buffer of an incomplete frame against the broker's input budget. */
    private static final class BudgetedDecoder extends WebSocket13FrameDecoder {
        private final BufferBudget.Share share;

        BudgetedDecoder(WebSocketDecoderConfig limits, BufferBudget.Share share) {
            super(limits);
            this.share = share;
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) throws Exception {
            share.hold(internalBuffer().capacity());
            super.channelReadComplete(context);
        }
    }
}
