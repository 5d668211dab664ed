package mqsh.cli.driver.jms.artemis;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.jms.Session;
import java.util.UUID;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.error.BrokerRefusedException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;
import org.apache.activemq.artemis.api.core.ActiveMQSecurityException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientConsumer;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.management.ManagementHelper;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.jspecify.annotations.Nullable;

/** Requests to the broker's management address, over the core protocol. */
final class CoreManagement implements ArtemisManagement.Operations {
    /** The broker has run the operation by the time it confirms the request, so an answer that is coming comes soon. */
    private static final long ANSWERED_MILLIS = 10_000;

    private record Requestor(SimpleString answers, ClientConsumer consumer, ClientProducer producer) {}

    private final Lease lease;
    private @Nullable Requestor requestor;

    private CoreManagement(Lease lease) {
        this.lease = lease;
    }

    static ArtemisManagement of(Lease lease) {
        return new ArtemisManagement(lease.attached(CoreManagement.class, CoreManagement::new));
    }

    static ClientSession core(Session session) {
        return ((ActiveMQSession) session).getCoreSession();
    }

    @Override
    public JsonNode call(String resource, String operation, Object... arguments) {
        return lease.call(() -> {
            try {
                return Json.mapper().valueToTree(invoke(resource, operation, arguments));
            } catch (ActiveMQSecurityException e) {
                throw new RefusedException(
                        lease.connector().name() + " does not let this user manage it: " + e.getMessage(), e);
            }
        });
    }

    private @Nullable Object invoke(String resource, String operation, Object[] arguments) throws Exception {
        ClientSession session = core(lease.session());
        if (requestor == null) {
            SimpleString answers = SimpleString.of(ArtemisManagement.ADDRESS + "." + UUID.randomUUID());
            session.createQueue(QueueConfiguration.of(answers).setDurable(false).setTemporary(true));
            lease.own(() -> session.deleteQueue(answers));
            requestor = new Requestor(
                    answers,
                    lease.own(session.createConsumer(answers)),
                    lease.own(session.createProducer(ArtemisManagement.ADDRESS)));
        }
        ClientMessage request = session.createMessage(true); // Durable, so that send waits and reports a refusal.
        request.putStringProperty(SimpleString.of("JMSReplyTo"), requestor.answers());
        ManagementHelper.putOperationInvocation(request, resource, operation, arguments);
        requestor.producer().send(request);
        return result(requestor.consumer().receive(ANSWERED_MILLIS));
    }

    private @Nullable Object result(@Nullable ClientMessage answer) throws Exception {
        String broker = lease.connector().name();
        if (answer == null) {
            requestor = null; // A late answer must not pass for the next one.
            lease.requireConnected();
            throw new RefusedException(
                    broker + " did not answer on its management address, " + ArtemisManagement.ADDRESS);
        }
        answer.acknowledge();
        Object result = ManagementHelper.getResult(answer, String.class);
        if (!ManagementHelper.hasOperationSucceeded(answer)) {
            throw new BrokerRefusedException(broker, String.valueOf(result));
        }
        return result;
    }
}
