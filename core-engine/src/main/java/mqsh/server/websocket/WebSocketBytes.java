package mqsh.server.websocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import mqsh.server.net.SocketEnds;

/**
 * Makes a WebSocket look like a stream of bytes. Incoming frames may be cut anywhere. Each outgoing STOMP frame is one
 * message, as browsers' clients expect: text where it is UTF-8, and otherwise binary.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each write is given the promise that reports on it.
final class WebSocketBytes extends ChannelDuplexHandler {
    private record StompFrame(int length, boolean text) {}

    private final ArrayDeque<StompFrame> written = new ArrayDeque<>();

    /** How much of the first frame in {@code written} is sent. A frame with a large body is sent in fragments. */
    private int sentBytes;

    /** Only the body decides between text and binary, since STOMP headers are always UTF-8. */
    void frameWritten(byte[] body, int length) {
        written.add(new StompFrame(length, ByteBufUtil.isText(Unpooled.wrappedBuffer(body), UTF_8)));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object input) {
        if (input instanceof PingWebSocketFrame ping && context.channel().isWritable()) {
            context.writeAndFlush(new PongWebSocketFrame(ping.content()), context.voidPromise());
        } else if (input instanceof CloseWebSocketFrame close) {
            close.release();
            SocketEnds.drop(context.channel());
        } else if (input instanceof WebSocketFrame data
                && !(data instanceof PingWebSocketFrame || data instanceof PongWebSocketFrame)) {
            context.fireChannelRead(data.content());
        } else {
            ReferenceCountUtil.release(input);
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object output, ChannelPromise promise) {
        ByteBuf bytes = (ByteBuf) output;
        while (bytes.isReadable()) {
            StompFrame frame = written.element();
            ByteBuf part = bytes.readRetainedSlice(Math.min(bytes.readableBytes(), frame.length() - sentBytes));
            boolean first = sentBytes == 0;
            sentBytes += part.readableBytes();
            boolean last = sentBytes == frame.length();
            if (last) {
                written.remove();
                sentBytes = 0;
            }
            context.write(
                    !first
                            ? new ContinuationWebSocketFrame(last, 0, part)
                            : frame.text()
                                    ? new TextWebSocketFrame(last, 0, part)
                                    : new BinaryWebSocketFrame(last, 0, part),
                    context.voidPromise());
        }
        // Writing the now empty buffer completes the promise after all the fragments are sent.
        context.write(bytes, promise);
    }

    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        if (context.channel().isActive()) {
            context.writeAndFlush(new CloseWebSocketFrame(WebSocketCloseStatus.NORMAL_CLOSURE));
        }
        context.close(promise);
    }
}
