package mqsh.cli.driver.jms.ibm;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;

/** Asks the queue manager's command server. The user needs the right to put to its queue. */
record CommandServer(Lease lease, long maxWaitMillis) {
    /** With targetClient=1 the client adds no RFH2 header, which the command server would not read. */
    private static final String COMMAND_QUEUE = "queue:///SYSTEM.ADMIN.COMMAND.QUEUE?targetClient=1";

    CommandServer(Lease lease) {
        this(lease, 30_000);
    }

    /** @param pattern a name, or a prefix and {@code *} */
    List<Pcf> localQueues(String pattern) throws JMSException {
        return ask(
                Pcf.command(Pcf.CMD_INQUIRE_Q, pattern, Pcf.IA_Q_TYPE, Pcf.QT_LOCAL),
                IbmReasonCodes.UNKNOWN_OBJECT_NAME);
    }

    void createQueue(String queue) throws JMSException {
        ask(
                Pcf.command(
                        Pcf.CMD_CREATE_Q,
                        plain(queue),
                        Pcf.IA_Q_TYPE,
                        Pcf.QT_LOCAL,
                        Pcf.IA_DEF_PERSISTENCE,
                        Pcf.PER_PERSISTENT),
                Pcf.RCCF_OBJECT_ALREADY_EXISTS);
    }

    static String plain(String queue) {
        if (!queue.matches("[A-Za-z0-9._%][A-Za-z0-9._/%]{0,47}")) {
            throw new UnsupportedException("'" + queue
                    + "' is not the name of a local queue, which has up to 48 letters, digits, and . _ / %");
        }
        return queue;
    }

    /** @param harmless a reason code that gives no responses and is no failure */
    List<Pcf> ask(byte[] command, int harmless) throws JMSException {
        TemporaryQueue answers = lease.session().createTemporaryQueue();
        try {
            return ask(command, harmless, answers);
        } finally {
            lease.post(answers::delete);
        }
    }

    private List<Pcf> ask(byte[] command, int harmless, TemporaryQueue answers) throws JMSException {
        Session session = lease.session();
        BytesMessage request = session.createBytesMessage();
        request.writeBytes(command);
        request.setStringProperty("JMS_IBM_Format", "MQADMIN");
        request.setJMSReplyTo(answers);
        List<Pcf> responses = new ArrayList<>();
        try (MessageProducer producer = session.createProducer(session.createQueue(COMMAND_QUEUE));
                MessageConsumer consumer = session.createConsumer(answers)) {
            producer.send(request, DeliveryMode.NON_PERSISTENT, jakarta.jms.Message.DEFAULT_PRIORITY, maxWaitMillis);
            while (responses.isEmpty() || !responses.get(responses.size() - 1).last()) {
                jakarta.jms.Message answer = consumer.receive(maxWaitMillis);
                if (answer == null) {
                    throw new UnreachableException("the command server of "
                            + lease.connector().name() + " did not answer. Start it with strmqcsv");
                }
                lease.madeProgress();
                responses.add(Pcf.response(
                        answer.getBody(byte[].class),
                        requireNonNullElse(answer.getStringProperty("JMS_IBM_Character_Set"), "UTF-8")));
            }
        }
        // A listing has one response for each queue, including a refusal for each queue that the user may not see.
        List<Pcf> done =
                responses.stream().filter(response -> response.reason() == 0).toList();
        if (done.isEmpty() && responses.get(0).reason() != harmless) {
            throw IbmReasonCodes.failure(
                    lease.connector().name(), responses.get(0).reason(), null);
        }
        return done;
    }
}
