package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.Payload;
import mqsh.model.FieldWriter;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;

/** Sends one request and awaits its answer, over two links that are attached for that alone. */
final class RequestLinks {
    private RequestLinks() {}

    /** @param request gets the address at which the answer is awaited */
    static MessageOutline.Cut ask(
            Amqp1ClientConnection connection, Attach sending, Attach receiving, Function<String, FieldWriter> request) {
        ClientLink questions = connection.attach(sending.setSenderSettleMode(SenderSettleMode.SETTLED));
        ClientLink answers = connection.attach(receiving.setSenderSettleMode(SenderSettleMode.SETTLED));
        questions.awaitAttached();
        String replyTo = String.valueOf(answers.awaitAttached().getSource().getAddress());
        answers.addCredit(1);
        connection.awaitAnswer(() -> questions.awaitCredit(Duration.ZERO));
        questions.send(Payload.of(request.apply(replyTo).toBytes()), true);
        connection.awaitAnswer(() -> answers.hasArrived() || answers.failure() != null || questions.failure() != null);
        questions.requireOpen();
        ClientLink.Arrived answer = requireNonNull(answers.poll(Duration.ZERO));
        if (!answer.settled()) {
            answers.settle(List.of(answer.id()), Accepted.getInstance());
        }
        questions.detach();
        answers.detach();
        return answer.sections();
    }
}
