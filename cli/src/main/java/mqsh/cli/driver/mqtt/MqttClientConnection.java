package mqsh.cli.driver.mqtt;

import io.netty.handler.codec.mqtt.MqttConnAckVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.driver.net.Sockets;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Causes;
import mqsh.cli.error.ConnectionLostException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import mqsh.model.FieldWriter;
import mqsh.mqtt.PacketCodec;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Publication;
import mqsh.mqtt.Reason;
import org.jspecify.annotations.Nullable;

/**
 * One connection, after its CONNACK. It has its own threads for reading and writing, so a caller never blocks on the
 * socket. Packets are buffered until {@link #push}.
 */
final class MqttClientConnection {
    static final int KEEP_ALIVE_SECONDS = 30;

    private static final Duration ANSWER_TIME = Duration.ofSeconds(30);
    private static final Duration DISCONNECT_TIME = Duration.ofSeconds(2);
    private static final Duration SESSION_DISCONNECT_TIME = Duration.ofSeconds(10);
    private static final int BUFFER_BYTES = 64 << 10;

    /** The reasons of a DISCONNECT that are temporary, so that trying again may work. */
    private static final List<Integer> TEMPORARY_REASONS = List.of(
            Reason.SUCCESS.code(),
            Reason.UNSPECIFIED_ERROR.code(),
            Reason.SERVER_BUSY.code(),
            Reason.SERVER_SHUTTING_DOWN.code(),
            Reason.KEEP_ALIVE_TIMEOUT.code(),
            Reason.ADMINISTRATIVE_ACTION.code());

    final ClientIdentity identity;
    final MqttInbox inbox = new MqttInbox();

    private final String name;

    /** The socket under TLS. Closing the TLS socket would wait for a write that is stuck. */
    private final Socket plain;

    private final Socket socket;
    private final PacketCodec codec;
    private final MqttConnAckVariableHeader connack;
    private final PacketLog log;
    private final Duration betweenPings;
    private final Map<Integer, CompletableFuture<MqttMessage>> unanswered = new HashMap<>();
    private final CompletableFuture<Failure> ended = new CompletableFuture<>();

    private FieldWriter unsent = new FieldWriter();
    private Deadline nextPing;
    private boolean pushed;
    private boolean leaving;
    private int lastPacketId;
    private volatile long heardNanos = System.nanoTime();

    MqttClientConnection(
            String name,
            Socket plain,
            Socket socket,
            PacketCodec codec,
            ClientIdentity identity,
            MqttConnAckVariableHeader connack,
            PacketLog log) {
        this.log = log;
        this.name = name;
        this.plain = plain;
        this.socket = socket;
        this.codec = codec;
        this.identity = identity;
        this.connack = connack;
        long seconds = granted(MqttProperties.SERVER_KEEP_ALIVE, KEEP_ALIVE_SECONDS);
        this.betweenPings =
                Duration.ofMillis(500 * (seconds == 0 ? KEEP_ALIVE_SECONDS : Math.min(seconds, KEEP_ALIVE_SECONDS)));
        this.nextPing = Deadline.after(betweenPings);
        Daemons.start("mqsh-mqtt-reader", this::read);
        Daemons.start("mqsh-mqtt-writer", this::write);
    }

    boolean isVersion5() {
        return codec.isVersion5();
    }

    boolean hadSession() {
        return connack.isSessionPresent();
    }

    /** A number that the broker gave in its CONNACK. */
    long granted(int property, long absent) {
        return Packets.number(connack.properties(), property, absent);
    }

    /** Why the connection has ended, or null. Each call returns a copy, since an exception cannot suppress itself. */
    @Nullable
    Failure loss() {
        Failure why = ended.getNow(null);
        return why == null ? null : why.copy();
    }

    /** Ends the connection if the broker has stopped answering pings. Call it only when the inbox is empty. */
    void requireHeard() {
        if (System.nanoTime() - heardNanos > TimeUnit.SECONDS.toNanos(2 * KEEP_ALIVE_SECONDS)) {
            end(lost("it has stopped answering", null));
        }
    }

    synchronized void send(MqttMessage packet) {
        log.packet(PacketLog.SENT, packet);
        codec.write(packet, unsent);
    }

    /** The answer is the PUBACK, or nothing at QoS 0. Null if the message is larger than the broker takes. */
    synchronized @Nullable CompletableFuture<MqttMessage> publish(Publication publication) {
        int packetId = publication.qos() == 0 ? 0 : nextPacketId();
        long maxBytes = granted(MqttProperties.MAXIMUM_PACKET_SIZE, Long.MAX_VALUE);
        if (!codec.writeHead(publication, packetId, false, maxBytes, unsent)) {
            return null;
        }
        log.publish(PacketLog.SENT, publication, packetId, false);
        unsent.bytes(publication.body());
        if (unsent.size() >= BUFFER_BYTES) {
            push();
        }
        return packetId == 0 ? new CompletableFuture<>() : answerTo(packetId);
    }

    /** Sends a packet that has an identifier, at once. The answer fails if the connection ends first. */
    synchronized CompletableFuture<MqttMessage> ask(IntFunction<MqttMessage> request) {
        int packetId = nextPacketId();
        send(request.apply(packetId));
        push();
        return answerTo(packetId);
    }

    /**
     * A request that changes nothing, and that the broker answers after handling all earlier packets. A ping is no use
     * here, because Artemis answers it out of order.
     */
    CompletableFuture<MqttMessage> roundTrip() {
        return ask(packetId -> MqttMessageBuilders.unsubscribe()
                .messageId(packetId)
                .addTopicFilter("mqsh/never-subscribed")
                .build());
    }

    /**
     * Returns null if the inbox fills up first. The answer is then behind messages that only the caller can make room for, so
     * waiting longer would be a deadlock.
     */
    @Nullable
    MqttMessage await(CompletableFuture<MqttMessage> answer) {
        Duration timeout = ResponseTimeout.atMost(ANSWER_TIME);
        for (Deadline deadline = Deadline.after(timeout); !deadline.passed(); ) {
            try {
                return answer.get(Cancellation.SLICE.toNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException notYet) {
                if (inbox.isFull()) {
                    return null;
                }
            } catch (InterruptedException e) {
                throw new CancelledException();
            } catch (ExecutionException connectionEnded) {
                throw Objects.requireNonNull(loss());
            }
        }
        ResponseTimeout.expired(timeout);
        end(lost("no answer within " + Durations.format(timeout), null));
        throw Objects.requireNonNull(loss());
    }

    synchronized void push() {
        if (unsent.size() > 0 && !pushed) {
            pushed = true;
            notifyAll();
        }
    }

    /**
     * Disconnects, and waits for the broker to close its side, so that it has released the identifier before the next
     * connection.
     */
    void close() {
        inbox.close();
        Qos0Rescue rescue = inbox.activeRescue();
        if (rescue != null) {
            rescue.readBacklog(() -> await(roundTrip()), inbox::qos0Bytes);
        }
        synchronized (this) {
            if (!leaving) {
                leaving = true;
                send(Packets.disconnect(Reason.SUCCESS, MqttProperties.NO_PROPERTIES));
                push();
            }
        }
        Duration timeout = ResponseTimeout.atMost(identity.mayRecur() ? SESSION_DISCONNECT_TIME : DISCONNECT_TIME);
        end(ended.copy()
                .completeOnTimeout(lost("mqsh closed it", null), timeout.toNanos(), TimeUnit.NANOSECONDS)
                .join());
        inbox.finishRescue();
    }

    /** Closes the socket without a DISCONNECT. */
    void abandon() {
        inbox.close();
        end(lost("mqsh closed it", null));
        inbox.finishRescue();
    }

    private void read() {
        byte[] buffer = new byte[BUFFER_BYTES];
        try {
            while (true) {
                for (PacketCodec.Packet packet; (packet = nextPacket()) != null; ) {
                    handle(packet);
                    heardNanos = System.nanoTime();
                }
                int count = socket.getInputStream().read(buffer);
                if (count < 0) {
                    throw new EOFException("the broker closed it");
                }
                heardNanos = System.nanoTime();
                synchronized (this) {
                    codec.append(ByteBuffer.wrap(buffer, 0, count));
                }
            }
        } catch (IOException | InterruptedException e) {
            end(lost(Causes.reason(e), e));
        } catch (Failure failure) {
            end(failure);
        } catch (RuntimeException | OutOfMemoryError e) {
            end(new UnexpectedException("cannot read what " + name + " sent: " + Causes.reason(e), e));
        }
    }

    private synchronized PacketCodec.@Nullable Packet nextPacket() {
        return codec.next();
    }

    private void handle(PacketCodec.Packet packet) throws InterruptedException {
        Publication publication = packet.publication();
        MqttMessage message = packet.message();
        if (publication != null && publication.qos() > 1) {
            throw new UnsupportedException("the session '" + identity.clientId()
                    + "' has a subscription at QoS 2, and mqsh reads only QoS 0 and 1. Its messages were left");
        }
        if (publication != null) {
            int packetId = publication.qos() == 0 ? 0 : packet.publishId();
            log.publish(
                    PacketLog.RECEIVED,
                    publication,
                    packetId,
                    message.fixedHeader().isDup());
            inbox.put(new MqttInbox.Arrival(
                    publication, packetId, message.fixedHeader().isDup(), System.currentTimeMillis()));
            return;
        }
        log.packet(PacketLog.RECEIVED, message);
        switch (packet.type()) {
            case PUBACK, SUBACK, UNSUBACK -> answered(message);
            case PINGRESP -> {}
            case DISCONNECT -> throw failureOfDisconnect(message);
            default -> throw Reason.PROTOCOL_ERROR.because("an unexpected " + packet.type() + " packet");
        }
    }

    private void answered(MqttMessage answer) {
        CompletableFuture<MqttMessage> waiting;
        synchronized (this) {
            waiting = unanswered.remove(Packets.idOf(answer));
        }
        if (waiting != null) {
            waiting.complete(answer);
        }
    }

    private Failure failureOfDisconnect(MqttMessage disconnect) {
        int reason = Packets.reasonOf(disconnect);
        if (TEMPORARY_REASONS.contains(reason)) {
            return lost("the broker closed it: " + explain(disconnect), null);
        }
        return new RefusedException(name + " closed the connection: " + explain(disconnect))
                .and(
                        reason == Reason.SESSION_TAKEN_OVER.code()
                                ? "Another client has connected as '" + identity.clientId() + "'"
                                : "");
    }

    /** The reason of a PUBACK or a DISCONNECT. */
    static String explain(MqttMessage packet) {
        String words = Packets.text(Packets.propertiesOf(packet), MqttProperties.REASON_STRING);
        return Reason.describe(Packets.reasonOf(packet)) + (words == null ? "" : ", " + words);
    }

    private void write() {
        try {
            for (FieldWriter batch; (batch = nextBatch()) != null; ) {
                socket.getOutputStream().write(batch.array(), 0, batch.size());
            }
        } catch (IOException | InterruptedException e) {
            // Gives the reading thread time to find a DISCONNECT with the broker's reason.
            end(ended.copy()
                    .completeOnTimeout(lost(Causes.reason(e), e), DISCONNECT_TIME.toNanos(), TimeUnit.NANOSECONDS)
                    .join());
        }
    }

    /**
     * Waits for bytes to write. It adds pings even while other packets are sent, since only their answers show that the
     * broker is alive.
     */
    private synchronized @Nullable FieldWriter nextBatch() throws InterruptedException {
        while (!pushed && !ended.isDone() && !nextPing.passed()) {
            TimeUnit.NANOSECONDS.timedWait(this, nextPing.remaining().toNanos());
        }
        if (nextPing.passed()) {
            nextPing = Deadline.after(betweenPings);
            if (!leaving) {
                send(MqttMessage.PINGREQ);
            }
        }
        FieldWriter batch = unsent;
        unsent = new FieldWriter();
        pushed = false;
        return ended.isDone() ? null : batch;
    }

    private CompletableFuture<MqttMessage> answerTo(int packetId) {
        Failure loss = loss();
        if (loss != null) {
            return CompletableFuture.failedFuture(loss);
        }
        CompletableFuture<MqttMessage> answer = new CompletableFuture<>();
        unanswered.put(packetId, answer);
        return answer;
    }

    private int nextPacketId() {
        do {
            lastPacketId = lastPacketId % Packets.MAX_UINT16 + 1;
        } while (unanswered.containsKey(lastPacketId));
        return lastPacketId;
    }

    private Failure lost(String why, @Nullable Throwable cause) {
        return new ConnectionLostException(name, why, cause);
    }

    /** Ends the connection. If it is called twice, the first reason is kept. */
    void end(Failure why) {
        List<CompletableFuture<MqttMessage>> waiting;
        synchronized (this) {
            ended.complete(why);
            waiting = List.copyOf(unanswered.values());
            unanswered.clear();
            notifyAll();
        }
        Sockets.closeQuietly(plain);
        inbox.end();
        waiting.forEach(answer -> answer.completeExceptionally(why));
    }
}
