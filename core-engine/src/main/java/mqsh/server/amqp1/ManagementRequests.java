package mqsh.server.amqp1;

import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FromSections;
import mqsh.amqp1.MessageOutline;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.Attach;

/** The half of a management link pair on which the client asks: the subject is the verb, and {@code to} the path. */
final class ManagementRequests extends IncomingLink {
    private final PublishOutcomes outcomes = new PublishOutcomes(session.flow);

    ManagementRequests(LinkSession session, Attach asked) {
        super(session, asked);
    }

    @Override
    void open(Amqp1Frame frame) {
        Terminus target = asked.getTarget();
        accept(answeringAttach().setTarget(target).setProperties(ManagementReplies.requirePaired(asked)));
    }

    @Override
    void received(int id, boolean settled, MessageOutline.Cut message) {
        ManagementReplies replies = replies();
        MessageOutline outline = MessageOutline.parse(message.outline());
        byte[] body = message.body();
        Encoded value = outline.hasEncodedBody() && body.length > 0
                ? Encoded.at(body, 0, body.length).described()
                : Encoded.NULL;
        ManagementOperations.Answer answer = new ManagementOperations(client)
                .answer(
                        String.valueOf(FromSections.field(outline, "subject").text()),
                        String.valueOf(FromSections.field(outline, "to").text()),
                        value);
        if (!settled) {
            outcomes.send(id, id, Accepted.getInstance());
        }
        replenish(body.length);
        Encoded requestId = FromSections.field(outline, "message-id");
        client.whenDeclared(() -> replies.send(requestId, answer));
    }

    private ManagementReplies replies() {
        for (AttachedLink link : session.links()) {
            if (link instanceof ManagementReplies replies
                    && link.asked.getName().equals(asked.getName())
                    && !link.isClosed()) {
                if (link.credit <= 0) {
                    throw Amqp1Refusal.ofSession(
                            AmqpError.PRECONDITION_FAILED,
                            "insufficient credit for management link from broker to client");
                }
                return replies;
            }
        }
        throw Amqp1Refusal.ofSession(
                AmqpError.PRECONDITION_FAILED, "received transfer on half open management link pair");
    }
}
