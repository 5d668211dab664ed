package mqsh.server.amqp1;

import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.BodilessSections;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FromSections;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.Attach;

/** The half of a management link pair on which the client asks: the subject is the verb, and {@code to} the path. */
final class ManagementRequests extends IncomingLink {
    private final Outcomes outcomes = new Outcomes(session.flow);

    ManagementRequests(LinkSession session, Attach asked) {
        super(session, asked);
    }

    @Override
    void open(Amqp1Frame frame) {
        Terminus target = asked.getTarget();
        accept(mirror().setTarget(target).setProperties(ManagementReplies.requirePaired(asked)));
    }

    @Override
    void received(int id, boolean settled, BodilessSections.Cut message) {
        ManagementReplies replies = replies();
        BodilessSections outline = BodilessSections.parse(message.outline());
        byte[] body = message.body();
        Encoded value = outline.hasEncodedBody() && body.length > 0
                ? Encoded.at(body, 0, body.length).described()
                : Encoded.NULL;
        Management.Answer answer = new Management(client)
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
