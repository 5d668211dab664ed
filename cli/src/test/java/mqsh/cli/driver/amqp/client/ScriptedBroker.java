package mqsh.cli.driver.amqp.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import mqsh.amqp.AmqpFrame;
import mqsh.amqp.AmqpFrameDecoder;
import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Method;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;

/** A socket whose other end says what no real broker would, in reads of exactly the sizes that a test chooses. */
final class ScriptedBroker extends Socket {
    private static final byte[] HANG_UP = {};

    final List<Method> heard = new CopyOnWriteArrayList<>();
    final AtomicInteger heartbeats = new AtomicInteger();
    private final Map<Method, byte[]> answers = new ConcurrentHashMap<>();
    private final BlockingQueue<byte[]> reads = new LinkedBlockingQueue<>();
    private final AmqpFrameDecoder decoder = new AmqpFrameDecoder();
    private volatile int readBytes = 4096;
    private volatile int timeoutMillis;
    private byte[] greeting = start("AMQPLAIN PLAIN");

    ScriptedBroker() {
        answers(Method.CONNECTION_START_OK, tune(0, 4096, 0));
        answers(Method.CONNECTION_OPEN, method(0, Method.CONNECTION_OPEN_OK, out -> out.shortString("")));
        answers(Method.CHANNEL_OPEN, method(1, Method.CHANNEL_OPEN_OK, out -> out.uint32(0)));
    }

    ClientConnection connect(Duration stepTimeout) throws IOException {
        return ClientConnection.open(this, this, new Login("guest", "guest", false, "/", 0), stepTimeout);
    }

    ScriptedBroker greets(byte[] bytes) {
        greeting = bytes;
        return this;
    }

    ScriptedBroker answers(Method request, byte[]... frames) {
        answers.put(request, joined(frames));
        return this;
    }

    ScriptedBroker inReadsOf(int bytes) {
        readBytes = bytes;
        return this;
    }

    void says(byte[]... frames) {
        byte[] all = joined(frames);
        for (int from = 0; from < all.length; from += readBytes) {
            reads.add(Arrays.copyOfRange(all, from, Math.min(all.length, from + readBytes)));
        }
    }

    static byte[] start(String mechanisms) {
        return method(
                0,
                Method.CONNECTION_START,
                out -> out.uint16(9)
                        .table(FieldTable.EMPTY)
                        .longBytes(mechanisms.getBytes(UTF_8))
                        .uint32(0));
    }

    static byte[] tune(int channelMax, long frameMax, int heartbeat) {
        return method(
                0,
                Method.CONNECTION_TUNE,
                out -> out.uint16(channelMax).uint32(frameMax).uint16(heartbeat));
    }

    static byte[] closing(int channel, int code, String text) {
        Method close = channel == 0 ? Method.CONNECTION_CLOSE : Method.CHANNEL_CLOSE;
        return method(channel, close, out -> out.uint16(code).shortString(text).uint32(0));
    }

    static byte[] deliver(long tag) {
        return method(
                1,
                Method.BASIC_DELIVER,
                out -> out.shortString("c").int64(tag).octet(0).shortString("e").shortString("k"));
    }

    static byte[] header(long bodyBytes, byte[] properties) {
        return frame(
                AmqpFrames.HEADER,
                1,
                new FieldWriter()
                        .uint32(60 << 16)
                        .int64(bodyBytes)
                        .bytes(properties)
                        .toBytes());
    }

    static byte[] body(String text) {
        return frame(AmqpFrames.BODY, 1, text.getBytes(UTF_8));
    }

    static byte[] method(int channel, Method method, UnaryOperator<FieldWriter> arguments) {
        return frame(
                AmqpFrames.METHOD,
                channel,
                arguments.apply(FrameOutput.method(method)).toBytes());
    }

    static byte[] frame(int type, int channel, byte[] payload) {
        FieldWriter out = new FieldWriter();
        AmqpFrames.write(out, type, channel, payload, 0, payload.length);
        return out.toBytes();
    }

    static byte[] joined(byte[]... parts) {
        FieldWriter all = new FieldWriter();
        Arrays.stream(parts).forEach(all::bytes);
        return all.toBytes();
    }

    private void hear(ByteBuffer bytes) {
        decoder.append(bytes);
        if (decoder.startsWithProtocolName() && decoder.consumeProtocolHeader()) {
            says(greeting);
        }
        for (AmqpFrame frame; (frame = decoder.peek(Integer.MAX_VALUE)) != null; decoder.consume()) {
            if (frame.type == AmqpFrames.METHOD) {
                heard.add(frame.method());
                says(answers.getOrDefault(frame.method(), new byte[0]));
            } else if (frame.type == AmqpFrames.HEARTBEAT) {
                heartbeats.incrementAndGet();
            }
        }
    }

    private byte[] nextRead() throws IOException {
        try {
            byte[] next = reads.poll(timeoutMillis == 0 ? Long.MAX_VALUE : timeoutMillis, TimeUnit.MILLISECONDS);
            if (next == null) {
                throw new SocketTimeoutException();
            }
            return next;
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    @Override
    public InputStream getInputStream() {
        return new InputStream() {
            @Override
            public int read() {
                throw new UnsupportedOperationException();
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                byte[] next = nextRead();
                System.arraycopy(next, 0, into, offset, next.length);
                return next.length == 0 ? -1 : next.length;
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return new OutputStream() {
            @Override
            public void write(int octet) {
                throw new UnsupportedOperationException();
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                hear(ByteBuffer.wrap(bytes, offset, length));
            }
        };
    }

    @Override
    public synchronized void setSoTimeout(int millis) {
        timeoutMillis = millis;
    }

    @Override
    public synchronized void close() {
        reads.add(HANG_UP);
    }
}
