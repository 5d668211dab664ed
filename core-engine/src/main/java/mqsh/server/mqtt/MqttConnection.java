package mqsh.server.mqtt;

import io.netty.channel.Channel;
import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.nio.ByteBuffer;
import mqsh.broker.BrokerNode;
import mqsh.broker.error.BrokerException;
import mqsh.broker.session.Client;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.mqtt.MqttRefusal;
import mqsh.mqtt.PacketCodec;
import mqsh.mqtt.PacketCodec.Packet;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;
import mqsh.server.net.BrokerLoop;
import mqsh.server.net.Connection;
import org.jspecify.annotations.Nullable;

/** One connection, from its CONNECT to its DISCONNECT or the first packet that is refused. */
public final class MqttConnection extends Connection {
    private static final int MAX_CONNECT_BYTES = 64 << 10;

    /** Properties up to this size always fit in one AMQP frame when they become headers. */
    private static final int MAX_HEAD_BYTES = 96 << 10;

    private static final int REQUEST_WORK_UNITS = 8;
    private static final int MAX_REASON_LETTERS = 1000;

    private final PacketCodec codec = new PacketCodec(MAX_HEAD_BYTES, MAX_CONNECT_BYTES);
    private final PacketWriter out = new PacketWriter(outgoing, codec);

    private @Nullable ConnectSettings settings;
    private @Nullable MqttSession mqttSession;

    /** A decoded packet that cannot be handled yet. */
    private @Nullable Packet waiting;

    private boolean ending;
    private boolean waitedOnce;
    private boolean awaitingWork;

    public MqttConnection(Channel socket, BrokerLoop loop) {
        super(socket, loop);
    }

    @Override
    public @Nullable String clientId() {
        return settings == null ? null : settings.clientId;
    }

    @Override
    public boolean hasChannels() {
        return false;
    }

    @Override
    public FieldTable details() {
        return ends.details().toBuilder()
                .putAll(settings == null ? FieldTable.EMPTY : settings.details())
                .build();
    }

    @Override
    public void disconnected(BrokerException why) {
        hangUpWith(MqttSession.reasonFor(why).because(why.replyText()));
    }

    @Override
    protected void append(ByteBuffer input) {
        if (!ending) {
            codec.append(input);
        }
    }

    /** MQTT has no heartbeat from the server. This write only detects that a blocked client has gone. */
    @Override
    protected void sendHeartbeat() {
        out.send(MqttMessage.PINGRESP);
    }

    @Override
    protected void fellSilent() {
        hangUpWith(Reason.KEEP_ALIVE_TIMEOUT.because("nothing came within one and a half times the keep-alive"));
    }

    @Override
    protected long heldBytes() {
        Publication held = waiting == null ? null : waiting.publication();
        return (long) codec.heldBytes() + (held == null ? 0 : held.body().length);
    }

    @Override
    protected boolean handleInput() {
        while (!ending && !isClosed()) {
            try {
                if (mqttSession != null && !mqttSession.deliverRetained()) {
                    return false;
                }
                Packet packet = waiting == null ? codec.next() : waiting;
                if (packet == null) {
                    return true;
                }
                boolean adds = mqttSession != null && mqttSession.addsMessage(packet);
                waiting = awaitingWork || isHeldBack() || (adds && blockIfAlarmed() != null) || yieldsTurn()
                        ? packet
                        : null;
                if (waiting != null) {
                    return false;
                }
                scheduler.spend(adds || packet.type() == MqttMessageType.PUBACK ? 1 : REQUEST_WORK_UNITS);
                handle(packet);
                loop.broker().runPending();
            } catch (MqttRefusal refusal) {
                end(refusal);
            } catch (BrokerException refusal) {
                end(MqttSession.reasonFor(refusal).because(refusal.replyText()));
            } catch (InvalidValueException malformed) {
                end(Reason.MALFORMED_PACKET.because(String.valueOf(malformed.getMessage())));
            } catch (RuntimeException fault) {
                end(Reason.IMPLEMENTATION_SPECIFIC_ERROR.because(
                        loop.report(fault).replyText()));
            }
        }
        return true;
    }

    /**
     * Publishes the will last, after the client's exclusive queues are deleted and its unacknowledged messages are
     * requeued.
     */
    @Override
    protected void leave() {
        out.delivering = false;
        MqttSession leaving = mqttSession;
        mqttSession = null;
        super.leave();
        if (leaving != null && loop.isRunning()) {
            leaving.end();
            loop.endBatchSoon();
        }
    }

    private void handle(Packet packet) {
        if (mqttSession == null) {
            if (!(packet.message() instanceof MqttConnectMessage connect)) {
                throw Reason.PROTOCOL_ERROR.because("the first packet must be CONNECT, not " + packet.type());
            }
            if (!connect(connect, loop.broker())) {
                awaitLongWork(packet);
            }
        } else if (packet.type() == MqttMessageType.DISCONNECT) {
            mqttSession.disconnect(packet.message());
            end(null);
        } else {
            mqttSession.handle(packet);
        }
    }

    /**
     * Returns false if the CONNECT must wait, because an earlier connection with this identifier may still be releasing
     * its queues.
     */
    private boolean connect(MqttConnectMessage connect, BrokerNode broker) {
        ConnectSettings asked = new ConnectSettings(connect);
        settings = asked;
        out.maxPacketBytes = asked.maxPacketBytes();
        MqttLogin login = MqttLogin.of(connect.payload(), ends, broker);
        Will will = Will.of(connect, codec.isVersion5());

        Client earlier = broker.findClient(login.vhost(), asked.clientId);
        if (earlier != null && earlier.transport() instanceof MqttConnection other) {
            other.takenOver(asked.cleanStart);
        }
        if (!waitedOnce && scheduler.longWork().isAnyLeftSince(0)) {
            return false;
        }
        Client client = broker.connect(login.user(), login.vhost(), this);
        admit(client);
        int maxPacketBytes =
                Math.min(PacketCodec.MAX_PACKET_BYTES, broker.limits().messageBytes());
        codec.allowPackets(maxPacketBytes);
        watchHeartbeats(asked.keepAliveSeconds * 1500L, 0);

        MqttSession session = new MqttSession(client, asked, out, () -> end(null));
        session.begin(will, maxPacketBytes);
        mqttSession = session;
        return true;
    }

    private void awaitLongWork(Packet connect) {
        waiting = connect;
        waitedOnce = true;
        awaitingWork = true;
        scheduler.longWork().afterAllSince(0, () -> {
            awaitingWork = false;
            declared();
        });
    }

    private void takenOver(boolean cleanStart) {
        if (mqttSession != null) {
            mqttSession.takenOver(cleanStart);
        }
        hangUpWith(Reason.SESSION_TAKEN_OVER.because("another connection has the same client identifier"));
    }

    /**
     * Closes the connection after the answers to earlier packets are sent, so that the client knows exactly what the
     * broker has.
     */
    private void end(@Nullable MqttRefusal why) {
        if (ending) {
            return;
        }
        ending = true;
        out.delivering = false;
        if (mqttSession != null) {
            mqttSession.whenDurable(() -> ends.channel().eventLoop().execute(() -> hangUpWith(why)));
            return;
        }
        // Input that is not a CONNECT gets no answer.
        if (why != null && (settings != null || isAboutConnect(why.reason()))) {
            out.send(ConnectSettings.refused(why.reason(), codec.isVersion5()));
        }
        hangUpWith(null);
    }

    private boolean isAboutConnect(Reason reason) {
        return codec.isVersion5()
                || reason == Reason.UNSUPPORTED_PROTOCOL_VERSION
                || reason == Reason.CLIENT_IDENTIFIER_NOT_VALID;
    }

    private void hangUpWith(@Nullable MqttRefusal why) {
        if (isClosed()) {
            return;
        }
        ending = true;
        // RabbitMQ gives no reason where a permission is missing, so a client must not come to rely on one.
        if (why != null && why.reason() == Reason.NOT_AUTHORIZED) {
            loop.notice("closing the MQTT connection " + name() + ": " + why.getMessage());
        } else if (why != null && codec.isVersion5()) {
            String words = String.valueOf(why.getMessage()).replace('\0', ' ');
            MqttProperties reason = new MqttProperties();
            Packets.put(
                    reason,
                    MqttProperties.REASON_STRING,
                    words.substring(0, Math.min(words.length(), MAX_REASON_LETTERS)));
            if (!out.send(Packets.disconnect(why.reason(), reason))) {
                out.send(Packets.disconnect(why.reason(), MqttProperties.NO_PROPERTIES));
            }
        }
        out.ended = true;
        hangUp();
    }
}
