package mqsh.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttDecoder;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttIdentifierRejectedException;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttUnacceptableProtocolVersionException;
import io.netty.handler.codec.mqtt.MqttVersion;
import mqsh.model.ByteWindow;
import mqsh.model.FieldWriter;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one connection's packets, on one thread at a time. It wraps Netty's codec, which learns the version
 * from the CONNECT. Netty is given one whole packet at a time, after the limits are checked, so time and memory stay
 * linear in the input.
 *
 * <pre>
 * packet   type and flags u8 | length varint | variable header | payload
 * PUBLISH  topic u16+bytes | packet id u16, above QoS 0 | properties varint+bytes, in MQTT 5 | body
 * </pre>
 */
public final class PacketCodec extends ByteWindow {
    /** The largest length that the protocol can encode. */
    public static final int MAX_PACKET_BYTES = 268_435_455;

    private static final int PUBLISH_TYPE = 3;
    private static final int MAX_VARINT_BYTES = 4;

    /** A whole packet. For a PUBLISH, {@code publication} has its content. */
    public record Packet(MqttMessage message, @Nullable Publication publication) {
        public MqttMessageType type() {
            return message.fixedHeader().messageType();
        }

        /** The packet identifier of a PUBLISH above QoS 0. */
        public int publishId() {
            return ((MqttPublishVariableHeader) message.variableHeader()).packetId();
        }
    }

    private final EmbeddedChannel channel = new EmbeddedChannel();
    private final int maxHeadBytes;
    private int maxPacketBytes;
    private boolean version5;

    private @Nullable Object decoded;
    private @Nullable ByteBuf encoded;
    private @Nullable Throwable fault;

    /** Where the last {@link #varint} ended. */
    private int afterVarint;

    /** @param maxHeadBytes for the properties of a PUBLISH, and for the whole of any other packet */
    public PacketCodec(int maxHeadBytes, int maxPacketBytes) {
        this.maxHeadBytes = maxHeadBytes;
        this.maxPacketBytes = maxPacketBytes;
        channel.config().setAllocator(new UnpooledByteBufAllocator(false, true));
        channel.pipeline()
                .addLast(
                        new ChannelDuplexHandler() {
                            @Override
                            public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
                                encoded = (ByteBuf) bytes;
                            }

                            @Override
                            public void read(ChannelHandlerContext context) {}
                        },
                        MqttEncoder.INSTANCE,
                        new MqttDecoder(MAX_PACKET_BYTES, Packets.MAX_UINT16, true),
                        new ChannelInboundHandlerAdapter() {
                            @Override
                            public void channelRead(ChannelHandlerContext context, Object packet) {
                                decoded = decoded == null ? packet : new IllegalStateException("bytes follow it");
                            }

                            @Override
                            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                                fault = cause;
                            }
                        });
    }

    public void allowPackets(int maxBytes) {
        maxPacketBytes = maxBytes;
    }

    public boolean isVersion5() {
        return version5;
    }

    /** Null until the next packet is whole. Throws {@link MqttRefusal}, after which no more can be read. */
    public @Nullable Packet next() {
        int length = varint(start + 1, end);
        if (length < 0) {
            return null;
        }
        boolean publishes = (bytes[start] & 0xFF) >> 4 == PUBLISH_TYPE;
        int size = afterVarint - start + length;
        requireAtMost(publishes ? maxPacketBytes : Math.min(maxPacketBytes, maxHeadBytes), size, "a packet");
        if (end - start < size) {
            return null;
        }
        String oddTopic = null;
        if (publishes && length >= 2) {
            int topicEnd = afterVarint + 2 + ((bytes[afterVarint] & 0xFF) << 8 | (bytes[afterVarint + 1] & 0xFF));
            oddTopic = hideWildcards(afterVarint + 2, Math.min(topicEnd, start + size));
            if (version5) {
                int idBytes = (bytes[start] & 0x06) == 0 ? 0 : 2;
                requireAtMost(maxHeadBytes, varint(topicEnd + idBytes, start + size), "properties");
            }
        }

        ByteBuf whole = Unpooled.wrappedBuffer(bytes, start, size);
        start += size;
        MqttMessage message = decode(whole);
        learnVersion(message);
        if (!(message instanceof MqttPublishMessage publish)) {
            return new Packet(message, null);
        }
        return new Packet(
                publish,
                new Publication(
                        oddTopic != null ? oddTopic : publish.variableHeader().topicName(),
                        publish.fixedHeader().qosLevel().value(),
                        publish.fixedHeader().isRetain(),
                        publish.variableHeader().properties(),
                        ByteBufUtil.getBytes(publish.content())));
    }

    public void write(MqttMessage packet, FieldWriter out) {
        learnVersion(packet);
        ByteBuf wire = encode(packet);
        out.bytes(wire.array(), wire.arrayOffset(), wire.arrayOffset() + wire.writerIndex());
    }

    /** Writes all of a PUBLISH but its body, which must follow; or nothing, if it would be larger than {@code maxBytes}. */
    public boolean writeHead(Publication publication, int packetId, boolean again, long maxBytes, FieldWriter out) {
        // Netty refuses some topics that RabbitMQ delivers, so Netty encodes an empty topic and the real one is written
        // here.
        byte[] topic = publication.topic().getBytes(UTF_8);
        ByteBuf wire = encode(new MqttPublishMessage(
                new MqttFixedHeader(
                        MqttMessageType.PUBLISH, again, MqttQoS.valueOf(publication.qos()), publication.retain(), 0),
                new MqttPublishVariableHeader("", packetId, publication.properties()),
                Unpooled.EMPTY_BUFFER));
        int before = out.size();
        out.octet(wire.readByte());
        while (wire.readByte() < 0) {
            // Skips Netty's length field, which lacks the topic and the body.
        }
        long length = (long) wire.readableBytes() + topic.length + publication.body().length;
        wire.skipBytes(Short.BYTES);
        for (long rest = length; rest > 0; rest >>= 7) {
            out.octet((int) (rest & 0x7F) | (rest > 0x7F ? 0x80 : 0));
        }
        if (length > MAX_PACKET_BYTES || out.size() - before + length > maxBytes) {
            out.truncate(before);
            return false;
        }
        out.uint16(topic.length).bytes(topic);
        out.bytes(wire.array(), wire.arrayOffset() + wire.readerIndex(), wire.arrayOffset() + wire.writerIndex());
        return true;
    }

    /**
     * Overwrites wildcards and NUL in a topic, which RabbitMQ accepts and Netty refuses. Returns the original topic, or
     * null if it has none of them.
     */
    private @Nullable String hideWildcards(int from, int to) {
        String topic = null;
        for (int at = from; at < to; at++) {
            if (bytes[at] == '+' || bytes[at] == '#' || bytes[at] == 0) {
                topic = topic != null ? topic : new String(bytes, from, to - from, UTF_8);
                bytes[at] = '_';
            }
        }
        return topic;
    }

    private MqttMessage decode(ByteBuf whole) {
        decoded = null;
        channel.pipeline().fireChannelRead(whole);
        if (decoded instanceof MqttMessage message && message.decoderResult().isSuccess() && !whole.isReadable()) {
            return message;
        }
        Throwable cause =
                decoded instanceof MqttMessage message ? message.decoderResult().cause() : fault;
        if (cause instanceof MqttUnacceptableProtocolVersionException) {
            throw Reason.UNSUPPORTED_PROTOCOL_VERSION.because("the versions are 3.1, 3.1.1 and 5");
        }
        if (cause instanceof MqttIdentifierRejectedException) {
            throw Reason.CLIENT_IDENTIFIER_NOT_VALID.because("the client identifier is not valid");
        }
        throw Reason.MALFORMED_PACKET.because(
                "malformed packet: " + (cause == null ? "its length is not that of its fields" : cause.getMessage()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The outcome is there when the call returns.
    private ByteBuf encode(MqttMessage packet) {
        encoded = null;
        channel.pipeline().write(packet, channel.voidPromise());
        if (encoded == null) {
            throw new IllegalArgumentException(
                    "cannot encode " + packet.fixedHeader().messageType(), fault);
        }
        return encoded;
    }

    private void learnVersion(MqttMessage packet) {
        if (packet instanceof MqttConnectMessage connect) {
            version5 = connect.variableHeader().version() == MqttVersion.MQTT_5.protocolLevel();
        }
    }

    /** Reads a variable byte integer. Returns -1 if it is incomplete. */
    private int varint(int from, int limit) {
        int value = 0;
        for (int at = from; at < limit; at++) {
            if (at - from == MAX_VARINT_BYTES) {
                throw Reason.MALFORMED_PACKET.because("malformed packet: a length has more than 4 bytes");
            }
            value |= (bytes[at] & 0x7F) << (7 * (at - from));
            if (bytes[at] >= 0) {
                afterVarint = at + 1;
                return value;
            }
        }
        return -1;
    }

    private static void requireAtMost(int limit, int size, String what) {
        if (size > limit) {
            throw Reason.PACKET_TOO_LARGE.because(what + " may take at most " + limit + " bytes, not " + size);
        }
    }
}
