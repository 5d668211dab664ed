package mqsh.server.amqp1;

import io.netty.channel.Channel;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.Frames;
import mqsh.amqp1.SessionFlow;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.SessionListener;
import mqsh.model.FieldWriter;
import mqsh.server.net.BrokerLoop;
import mqsh.server.net.Outgoing;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.ConnectionError;
import org.apache.qpid.protonj2.types.transport.End;
import org.jspecify.annotations.Nullable;

/** The sessions of an open connection, and what they share. */
final class ConnectionSessions implements SessionFlow.Output {
    final Client client;
    final BrokerLoop loop;
    final Channel socket;
    final Outgoing outgoing;
    final ParkedMessages parked;

    private final Frames frames;
    private final Amqp1Handshake agreed;
    private final Map<Integer, LinkSession> byChannel = new HashMap<>();
    private int lastNumber;

    ConnectionSessions(
            Client client,
            BrokerLoop loop,
            Channel socket,
            Outgoing outgoing,
            Frames frames,
            Amqp1Handshake agreed,
            Supplier<@Nullable String> alarm) {
        this.client = client;
        this.loop = loop;
        this.socket = socket;
        this.outgoing = outgoing;
        this.frames = frames;
        this.agreed = agreed;
        this.parked = new ParkedMessages(alarm);
    }

    @Override
    public FieldWriter buffer() {
        return outgoing.buffer();
    }

    @Override
    public void body(byte[] body, int from, int to) {
        outgoing.body(body, from, to);
    }

    ClientSession openChannel(SessionListener link) {
        return client.openSession(++lastNumber, link);
    }

    long heldBytes() {
        long bytes = parked.bytes();
        for (LinkSession session : byChannel.values()) {
            bytes += session.heldBytes();
        }
        return bytes;
    }

    void handle(Amqp1Frame frame, Object performative) {
        LinkSession session = byChannel.get(frame.channel);
        if (session == null && performative instanceof Begin begin && frame.channel <= agreed.channelMax()) {
            SessionFlow flow = new SessionFlow(frames, this, frame.channel, agreed.peerMaxFrameBytes());
            flow.begun(begin);
            flow.send(flow.begin().setRemoteChannel(frame.channel).setHandleMax(LinkSession.MAX_HANDLE));
            byChannel.put(frame.channel, new LinkSession(this, flow));
        } else if (session == null || performative instanceof Begin) {
            throw Amqp1Refusal.ofConnection(
                    ConnectionError.FRAMING_ERROR,
                    "unexpected frame on channel " + frame.channel + ", of at most " + agreed.channelMax());
        } else if (performative instanceof End) {
            session.end(null);
            byChannel.remove(frame.channel);
        } else {
            session.handle(frame, performative);
        }
    }

    void close() {
        byChannel.values().forEach(LinkSession::stopDeliveries);
        byChannel.values().forEach(LinkSession::closeLinks);
    }
}
