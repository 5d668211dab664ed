package mqsh.cli.driver.ajax;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.http.WebResponse;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.model.FieldType;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;

/** Posts each message as a form. The servlets turn the form's other fields into the message's properties. */
final class FormPublisher implements Publisher {
    private static final String OWN_FIELDS = "destination|type|message|body|poll|clientId|action|sync|[dmt]\\d+|JMS.*";
    private static final Map<Property, String> FIELDS = Map.of(
            Property.CORRELATION_ID, "JMSCorrelationID", Property.REPLY_TO, "JMSReplyTo", Property.TYPE, "JMSType");
    private static final Map<Property, String> REST_FIELDS =
            Map.of(Property.PRIORITY, "JMSPriority", Property.EXPIRATION, "JMSTimeToLive");

    /** These properties are sent in another way, or the broker assigns its own. */
    private static final Set<Property> NO_LOSS =
            Set.of(Property.HEADERS, Property.DELIVERY_MODE, Property.MESSAGE_ID, Property.TIMESTAMP);

    private final ServletSession servlet;
    private final boolean rest;
    private final PublishRequest request;
    private final Listener listener;
    private final LossGuard losses;
    private boolean confirmed = true;

    FormPublisher(ServletSession servlet, boolean rest, PublishRequest request, Listener listener) {
        this.servlet = servlet;
        this.rest = rest;
        this.request = request;
        this.listener = listener;
        this.losses = new LossGuard(servlet.name(), request);
    }

    /** ActiveMQ's queues block or refuse when they are full. The embedded broker's may drop older messages. */
    @Override
    public void expect(Destination to, long messages) {
        if (servlet.isMqsh() && to.holdsMessages()) {
            DestinationFacts.unknown("Ajax does not show its limits, as amqp:// does")
                    .require(to, request);
        }
    }

    @Override
    public void publish(Destination to, Message message) {
        try {
            expect(to, 1);
            Map<String, String> form = form(to, message);
            WebResponse answer =
                    servlet.answer(servlet.post(form, null, request.confirmTimeout()), InDoubtException::new);
            if (!(rest ? answer.header("messageID").isPresent() : AjaxReplies.namesMessage(answer))) {
                throw new RefusedException(
                                servlet.name() + " answered without a message id, so it did not send the message")
                        .and("Check the login, the servlet's path and the broker's log");
            }
        } catch (Failure failure) {
            listener.refused(failure);
            return;
        }
        // JMS does not wait for the broker to take a transient message.
        confirmed &= !rest || message.properties().persistent() || request.isResend();
        listener.accepted();
    }

    @Override
    public void check(Destination to, Message message) {
        expect(to, 1);
        form(to, message);
    }

    @Override
    public void flush() {}

    @Override
    public boolean confirmed() {
        return confirmed;
    }

    @Override
    public void close() {}

    private Map<String, String> form(Destination to, Message message) {
        String body = Utf8.decodeOrNull(message.body());
        if (body == null) {
            throw new UnsupportedException(
                    servlet.name() + " carries only text, and this body is not UTF-8. Use activemq:// or stomp://");
        }
        MessageProperties properties = message.properties();
        Map<String, String> form = new LinkedHashMap<>();
        form.put("destination", ServletBroker.address(to));
        if (rest) {
            form.put("body", body);
            form.put("JMSDeliveryMode", properties.persistent() || request.isResend() ? "persistent" : "transient");
            form.put("JMSPriority", "4");
        } else {
            form.put("type", "send");
            form.put("message", body);
            if (properties.persistent() && !servlet.isMqsh()) {
                losses.refuseIfResent("the persistence of a message", "ActiveMQ's Ajax servlet keeps none on disk");
            }
        }
        for (Property property : Property.ALL) {
            String field = FIELDS.getOrDefault(property, rest ? REST_FIELDS.get(property) : null);
            if (field != null && properties.has(property)) {
                form.put(field, String.valueOf(properties.get(property)));
            } else if (properties.has(property) && !NO_LOSS.contains(property)) {
                losses.refuseIfResentElseWarn("the " + property.label(), "the servlet has no field for it");
            }
        }
        properties.headers().entries().forEach((name, value) -> {
            if (name.matches(OWN_FIELDS)) {
                throw new UnsupportedException(
                        "the servlet takes '" + name + "' for a field of its own. Rename the header");
            }
            if (value.type() != FieldType.STRING) {
                losses.refuseIfResentElseWarn("the type of the header '" + name + "'", "a form's fields are text");
            }
            form.put(name, value.toString());
        });
        return form;
    }
}
