package mqsh.cli.driver.amqp1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Optional;
import mqsh.amqp1.Addresses;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FieldValues;
import mqsh.amqp1.FromSections;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.MessageSection;
import mqsh.cli.error.BrokerRefusedException;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;
import mqsh.model.entity.QueueDefinition;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;

/** RabbitMQ's management link, which counts a queue exactly and needs no right to the HTTP API. */
record RabbitMqManagement(Amqp1Broker broker) {
    record Queue(QueueDefinition definition, String type, long ready, long consumers) {}

    Optional<Queue> queue(String name) {
        return call("GET", name, Encoded.NULL)
                .map(row -> new Queue(
                        QueueDefinition.fromTable(row),
                        String.valueOf(row.text("type")),
                        requireNonNullElse(row.integer("message_count"), 0L),
                        requireNonNullElse(row.integer("consumer_count"), 0L)));
    }

    void create(String name) {
        call("PUT", name, Encoded.of(Map.of("durable", true)));
    }

    private Optional<FieldTable> call(String verb, String queue, Encoded body) {
        Map<Symbol, Object> paired = Map.of(Symbol.valueOf("paired"), true);
        Source source = new Source().setAddress(Addresses.MANAGEMENT);
        Target target = new Target().setAddress(Addresses.MANAGEMENT);
        MessageOutline.Cut answer = broker.ask(connection -> RequestLinks.ask(
                connection,
                ClientLink.sending(target)
                        .setSource(source)
                        .setName("management")
                        .setProperties(paired),
                ClientLink.receiving(source)
                        .setTarget(target)
                        .setName("management")
                        .setProperties(paired),
                unused -> {
                    FieldWriter out = new FieldWriter();
                    MessageSection.PROPERTIES.write(
                            out,
                            Mapping.properties(Map.of(
                                    "message-id", Encoded.string("1"),
                                    "to", Encoded.string(Addresses.ofQueue(queue)),
                                    "subject", Encoded.string(verb),
                                    "reply-to", Encoded.string("$me"))));
                    MessageSection.VALUE.write(out, body);
                    return out;
                }));
        String status = String.valueOf(FromSections.field(MessageOutline.parse(answer.outline()), "subject")
                .text());
        if (status.equals("404")) {
            return Optional.empty();
        }
        if (!status.startsWith("2")) {
            throw new BrokerRefusedException(broker.name(), new String(answer.body(), UTF_8));
        }
        return Optional.of(FieldValues.toTable(
                Encoded.at(answer.body(), 0, answer.body().length).described()));
    }
}
