package mqsh.mqtt;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.mqtt.MqttProperties;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.MessageProperties;
import mqsh.testing.Clients;
import mqsh.testing.RawMqtt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MqttCodecTest {
    private static final List<String> TEXTS =
            List.of("", "a", "a/b", "a.b", "€", "CC", "x-correlation-id", "x-reply-to-topic", "n".repeat(256));

    private static PacketCodec codec() {
        PacketCodec codec = new PacketCodec(1 << 16, 1 << 20);
        codec.write(RawMqtt.client("c").build(), new FieldWriter());
        return codec;
    }

    private static byte[] wire(Publication publication) {
        FieldWriter out = new FieldWriter();
        codec().writeHead(publication, 1, false, Long.MAX_VALUE, out);
        return out.bytes(publication.body()).toBytes();
    }

    private static MqttProperties anyProperties(Random random) {
        MqttProperties properties = new MqttProperties();
        if (random.nextBoolean()) {
            Packets.put(properties, MqttProperties.PAYLOAD_FORMAT_INDICATOR, random.nextInt(2));
        }
        for (int id : List.of(MqttProperties.CONTENT_TYPE, MqttProperties.RESPONSE_TOPIC)) {
            if (random.nextBoolean()) {
                Packets.put(properties, id, anyText(random));
            }
        }
        if (random.nextBoolean()) {
            byte[] data = random.nextInt(3) == 0 ? new byte[] {0, -1} : Clients.utf8(anyText(random));
            properties.add(new MqttProperties.BinaryProperty(MqttProperties.CORRELATION_DATA, data));
        }
        for (int left = random.nextInt(4); left > 0; left--) {
            properties.add(new MqttProperties.UserProperty(anyText(random), anyText(random)));
        }
        return properties;
    }

    private static String anyText(Random random) {
        return TEXTS.get(random.nextInt(TEXTS.size()));
    }

    /** Each property by itself, since their order on the wire is free. */
    private static List<String> shown(MqttProperties properties) {
        return properties.listAll().stream()
                .map(property -> {
                    MqttProperties one = new MqttProperties();
                    one.add(property);
                    return HexFormat.of().formatHex(wire(new Publication("t", 0, false, one, new byte[0])));
                })
                .sorted()
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void anyPropertiesSurviveBeingAMessage(Conversion conversion) {
        Random random = new Random(1);
        for (int round = 0; round < 1000; round++) {
            MqttProperties sent = anyProperties(random);
            MessageProperties stored = MessageProperties.decodeStored(conversion
                    .read(new Publication("t", 1, false, sent, new byte[0]))
                    .stored());

            assertThat(shown(conversion.write(stored)))
                    .as("%s with %s", stored, stored.protocolFields())
                    .isEqualTo(shown(sent));
        }
    }

    @Test
    void anEditedHeaderWinsOverTheKeptList() {
        MqttProperties sent = new MqttProperties();
        List.of("a", "b", "a", "b").forEach(name -> sent.add(new MqttProperties.UserProperty(name, "old")));
        MessageProperties edited = Conversion.CLIENT
                .read(new Publication("t", 1, false, sent, new byte[0]))
                .withHeader("a", FieldValue.of("new"));

        assertThat(UserProperties.of(Conversion.CLIENT.write(edited)))
                .extracting(pair -> pair.key + "=" + pair.value)
                .containsExactly("b=old", "b=old", "a=new");
    }

    @Test
    void aPacketMayArriveAByteAtATime() {
        byte[] body = new byte[200];
        new Random(1).nextBytes(body);
        PacketCodec codec = codec();

        for (byte next : wire(new Publication("a/+", 1, true, RawMqtt.number(MqttProperties.TOPIC_ALIAS, 1), body))) {
            assertThat(codec.next()).isNull();
            codec.append(ByteBuffer.wrap(new byte[] {next}));
        }
        Publication read = codec.next().publication();

        assertThat(read.topic()).isEqualTo("a/+");
        assertThat(read.body()).isEqualTo(body);
    }
}
