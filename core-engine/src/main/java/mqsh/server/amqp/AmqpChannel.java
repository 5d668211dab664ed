package mqsh.server.amqp;

import mqsh.amqp.AmqpFrame;
import mqsh.amqp.AmqpFrameDecoder;
import mqsh.amqp.Flags;
import mqsh.amqp.Method;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.BrokerLimits;
import mqsh.broker.session.ClientSession;
import mqsh.model.FieldReader;
import org.jspecify.annotations.Nullable;

/** One open channel: sends each frame to the part that handles its kind. */
final class AmqpChannel {
    final FrameWriter out;
    private final ClientSession session;
    private final IncomingMessage incoming;
    private final TopologyMethods topology;
    private final ConsumerMethods consumers;
    private boolean refusing;

    AmqpChannel(ClientSession session, AmqpFrameDecoder input, FrameWriter out, BrokerLimits limits) {
        QueueNames names = new QueueNames();
        this.session = session;
        this.out = out;
        this.incoming = new IncomingMessage(input, session.publisher(), limits, out.carriesSections);
        this.topology = new TopologyMethods(session.client(), out, names);
        this.consumers = new ConsumerMethods(session.consumers(), out, names);
    }

    /** Whether the broker has sent channel.close, and ignores the channel's frames until channel.close-ok. */
    boolean isRefusing() {
        return refusing;
    }

    void refuse(BrokerException why, @Nullable Method cause) {
        close();
        refusing = true;
        out.sendClose(Method.CHANNEL_CLOSE, why, cause);
    }

    static BrokerException unexpected(Method method) {
        return ReplyCode.COMMAND_INVALID.because("unexpected method '" + method.label() + "'");
    }

    long heldBytes() {
        return incoming.heldBytes();
    }

    void close() {
        session.close();
    }

    void handle(AmqpFrame frame, @Nullable Method method) {
        if (method == null || incoming.isUnderWay()) {
            incoming.proceed(frame);
        } else if (method == Method.BASIC_PUBLISH) {
            incoming.begin(frame);
        } else {
            switch (method.classId) {
                case Method.BASIC_CLASS -> consumers.handle(method, frame.arguments());
                case Method.EXCHANGE_CLASS, Method.QUEUE_CLASS -> topology.handle(method, frame.arguments());
                default -> handleMode(method, frame.arguments());
            }
        }
    }

    private void handleMode(Method method, FieldReader in) {
        switch (method) {
            case CONFIRM_SELECT -> {
                session.selectConfirms();
                if (!Flags.read(in).at(0)) {
                    out.send(Method.CONFIRM_SELECT_OK);
                }
            }
            case TX_SELECT -> {
                session.selectTransactions();
                out.send(Method.TX_SELECT_OK);
            }
            case TX_COMMIT -> {
                session.commit();
                session.whenDurable(() -> out.send(Method.TX_COMMIT_OK));
            }
            case TX_ROLLBACK -> {
                session.rollback();
                out.send(Method.TX_ROLLBACK_OK);
            }
            case CHANNEL_FLOW -> {
                if (!Flags.read(in).at(0)) {
                    throw ReplyCode.NOT_IMPLEMENTED.because("active=false");
                }
                out.send(Method.CHANNEL_FLOW_OK, ok -> ok.octet(1));
            }
            case ACCESS_REQUEST -> out.send(Method.ACCESS_REQUEST_OK, ok -> ok.uint16(1));
            case CHANNEL_OPEN -> throw ReplyCode.CHANNEL_ERROR.because("second 'channel.open' seen");
            default -> throw unexpected(method);
        }
    }
}
