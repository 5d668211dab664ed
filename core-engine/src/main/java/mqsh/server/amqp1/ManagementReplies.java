package mqsh.server.amqp1;

import java.util.Map;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageSection;
import mqsh.amqp1.Payload;
import mqsh.amqp1.SessionFlow;
import mqsh.model.FieldWriter;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;

/** The half of a management link pair on which the broker answers. */
final class ManagementReplies extends AttachedLink {
    ManagementReplies(LinkSession session, Attach asked) {
        super(session, asked);
    }

    static Map<Symbol, Object> requirePaired(Attach attach) {
        Map<Symbol, Object> properties = attach.getProperties();
        if (properties == null || !Boolean.TRUE.equals(properties.get(Symbol.valueOf("paired")))) {
            throw Amqp1Refusal.ofLink(
                    AmqpError.INVALID_FIELD, "Link property 'paired' is not set to boolean value 'true'");
        }
        return properties;
    }

    @Override
    void open(Amqp1Frame frame) {
        answer(answeringAttach()
                .setSource(asked.getSource())
                .setSenderSettleMode(SenderSettleMode.SETTLED)
                .setProperties(requirePaired(asked)));
    }

    @Override
    void flow(Flow given) {
        credit = SessionFlow.credit(given, deliveryCount);
        if (given.getDrain()) {
            deliveryCount += (int) credit;
            credit = 0;
        }
        if (given.getDrain() || given.getEcho()) {
            Flow state = state().setDrain(given.getDrain());
            session.flow.afterTransfers(handle, () -> session.flow.sendFlow(state));
        }
    }

    void send(Encoded requestId, ManagementOperations.Answer answer) {
        if (isClosed()) {
            return;
        }
        FieldWriter out = new FieldWriter();
        MessageSection.PROPERTIES.write(
                out,
                Mapping.properties(Map.of(
                        "subject", Encoded.string(Integer.toString(answer.status())), "correlation-id", requestId)));
        MessageSection.APPLICATION_PROPERTIES.write(out, Encoded.of(Map.of("http:response", "1.1")));
        MessageSection.VALUE.write(out, answer.body());
        credit--;
        deliveryCount++;
        session.flow.transfer(handle, true, Payload.of(out.toBytes()));
    }
}
