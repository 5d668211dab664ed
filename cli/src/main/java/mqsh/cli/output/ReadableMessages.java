package mqsh.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.StringJoiner;
import mqsh.cli.driver.Delivery;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.body.BodyException;
import mqsh.cli.support.Words;
import mqsh.model.Message;
import mqsh.model.Property;
import mqsh.model.ProtocolFieldNames;

/** Messages for a person: where each came from, its properties, then its body. */
final class ReadableMessages implements MessagePrinter {

    private final Output out;
    private final BodyCodec bodies;
    private boolean takes;
    private long count;

    ReadableMessages(Output out, BodyCodec bodies) {
        this.out = out;
        this.bodies = bodies;
    }

    @Override
    public void begin(boolean taking) {
        takes = taking;
    }

    @Override
    public void print(Delivery delivery) {
        Message message = delivery.message();
        ReadableBody body = body(delivery);
        out.line(out.styled(Style.BOLD, "#" + ++count) + " " + out.styled(Style.CYAN, origin(delivery)) + "  "
                + out.styled(Style.DIM, remarks(delivery, body)));
        message.properties()
                .without(Property.HEADERS)
                .without(Property.DELIVERY_MODE)
                .toTable()
                .entries()
                .forEach((name, value) -> ReadableFields.print(out, Style.DIM, name, value));
        message.properties()
                .headers()
                .entries()
                .forEach((name, value) -> ReadableFields.print(out, Style.YELLOW, name, value));
        printProtocolFields(message);
        body.print(out);
    }

    /** Such as AMQP 1.0's subject, or MQTT's retain flag. What only serves to send the message again is left out. */
    private void printProtocolFields(Message message) {
        for (String protocol : message.properties().protocolFields().entries().keySet()) {
            message.properties().protocolFields(protocol).entries().forEach((name, value) -> {
                if (!ProtocolFieldNames.includes(name)) {
                    ReadableFields.print(out, Style.DIM, protocol + "." + name, value);
                }
            });
        }
    }

    /**
     * A body that does not decode is shown undecoded. If that would take the message from its queue, this fails
     * instead.
     */
    private ReadableBody body(Delivery delivery) {
        byte[] bytes = delivery.message().body();
        try {
            return ReadableBody.of(bodies.open(delivery.message()), bytes, ReadableBody.MAX_SHOWN_BYTES);
        } catch (BodyException e) {
            if (takes && delivery.queue() != null) {
                throw MessagePrinter.undecodable(e);
            }
            return ReadableBody.undecoded(e.getMessage(), bytes);
        }
    }

    private static String origin(Delivery delivery) {
        Message message = delivery.message();
        String address = message.exchange().isEmpty()
                ? message.routingKey()
                : (message.exchange() + " " + message.routingKey()).strip();
        if (delivery.queue() == null
                || address.isEmpty()
                || (message.exchange().isEmpty() && address.equals(delivery.queue()))) {
            return requireNonNullElse(delivery.queue(), address);
        }
        return address + " -> " + delivery.queue();
    }

    private static String remarks(Delivery delivery, ReadableBody body) {
        StringJoiner remarks =
                new StringJoiner(", ").add(Words.count(delivery.message().body().length, "byte"));
        body.remarks().forEach(remarks::add);
        if (!delivery.message().properties().persistent()) {
            remarks.add("transient");
        }
        if (delivery.redelivered()) {
            remarks.add("redelivered");
        }
        if (delivery.receivedMillis() != 0) {
            remarks.add(LocalTime.ofInstant(Instant.ofEpochMilli(delivery.receivedMillis()), ZoneId.systemDefault())
                    .toString());
        }
        return remarks.toString();
    }
}
