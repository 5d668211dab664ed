package mqsh.server.mqtt;

import io.netty.handler.codec.mqtt.MqttMessage;
import mqsh.model.FieldWriter;
import mqsh.mqtt.PacketCodec;
import mqsh.mqtt.Publication;
import mqsh.server.net.Outgoing;

/** Writes one connection's packets. As MQTT 5 requires, a packet above the client's maximum size is not sent. */
final class PacketWriter {
    private final Outgoing outgoing;
    private final PacketCodec codec;

    long maxPacketBytes = Long.MAX_VALUE;

    /** Whether messages may be delivered: from the CONNACK until the connection starts to close. */
    boolean delivering;

    /** The last packet has been written. */
    boolean ended;

    PacketWriter(Outgoing outgoing, PacketCodec codec) {
        this.outgoing = outgoing;
        this.codec = codec;
    }

    boolean isVersion5() {
        return codec.isVersion5();
    }

    boolean hasRoom() {
        return delivering && outgoing.hasRoom();
    }

    boolean send(MqttMessage packet) {
        if (ended) {
            return false;
        }
        FieldWriter buffer = outgoing.buffer();
        int before = buffer.size();
        codec.write(packet, buffer);
        boolean fits = buffer.size() - before <= maxPacketBytes;
        if (!fits) {
            buffer.truncate(before);
        }
        return fits;
    }

    boolean publish(Publication publication, int packetId, boolean again) {
        boolean fits = !ended && codec.writeHead(publication, packetId, again, maxPacketBytes, outgoing.buffer());
        if (fits) {
            outgoing.body(publication.body(), 0, publication.body().length);
        }
        return fits;
    }
}
