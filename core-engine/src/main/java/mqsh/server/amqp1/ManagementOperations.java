package mqsh.server.amqp1;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import mqsh.amqp1.Addresses;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FieldValues;
import mqsh.broker.BrokerNode;
import mqsh.broker.error.BrokerException;
import mqsh.broker.session.Client;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.queue.MessageQueue;
import org.apache.qpid.protonj2.types.UnsignedInteger;
import org.apache.qpid.protonj2.types.UnsignedLong;

/** RabbitMQ's HTTP over AMQP: declaring, deleting and binding, with its paths and statuses. */
record ManagementOperations(Client client) {
    record Answer(int status, Encoded body) {
        static final Answer DONE = new Answer(204, Encoded.NULL);

        static Answer error(int status, String reason) {
            return new Answer(status, Encoded.string(reason));
        }
    }

    /** A missing permission is thrown, and ends the session. */
    Answer answer(String verb, String target, Encoded body) {
        try {
            String[] pathAndQuery = target.split("\\?", 2);
            String[] path = pathAndQuery[0].split("/", -1);
            String name = path.length > 2 ? path[2] : "";
            if (path.length > 2 && !path[1].equals("auth")) {
                path[2] = "NAME";
            }
            FieldTable fields = FieldValues.toTable(body);
            ManagedBindings bindings = new ManagedBindings(client);
            return switch (verb + " " + String.join("/", path)) {
                case "GET /queues/NAME" -> showQueue(nameIn(name));
                case "PUT /queues/NAME" -> declareQueue(nameIn(name), fields);
                case "DELETE /queues/NAME" -> count(client.declarations().deleteQueue(nameIn(name), false, false));
                case "DELETE /queues/NAME/messages" ->
                    count(client.declarations().purgeQueue(nameIn(name)));
                case "PUT /exchanges/NAME" -> declareExchange(nameIn(name), fields);
                case "DELETE /exchanges/NAME" -> deleteExchange(nameIn(name));
                case "POST /bindings" -> bindings.add(fields);
                case "GET /bindings" -> bindings.list(pathAndQuery.length > 1 ? pathAndQuery[1] : "");
                case "DELETE /bindings/NAME" -> bindings.remove(name);
                case "PUT /auth/tokens" -> Answer.DONE;
                default -> Answer.error(400, "no such operation: " + verb + " " + target);
            };
        } catch (BrokerException why) {
            if (Amqp1Refusal.lacksPermission(why)) {
                throw why;
            }
            int status = switch (why.code()) {
                case ACCESS_REFUSED -> 403;
                case NOT_FOUND -> target.startsWith("/bindings") ? 400 : 404;
                case PRECONDITION_FAILED ->
                    verb.equals("PUT") && !why.is(BrokerException.Detail.UNKNOWN_EXCHANGE_TYPE) ? 409 : 400;
                default -> 400;
            };
            return Answer.error(status, why.getMessage());
        } catch (IllegalArgumentException malformed) {
            return Answer.error(400, String.valueOf(malformed.getMessage()));
        }
    }

    private static String nameIn(String segment) {
        String name = Addresses.decode(segment);
        if (name.contains("\n") || name.contains("\r")) {
            throw new InvalidValueException(
                    "Bad name '" + name + "': line feed and carriage return characters not allowed");
        }
        return name;
    }

    private Answer showQueue(String name) {
        client.declarations().checkKnowable(name);
        MessageQueue queue = client.vhost().queues().find(name);
        if (queue == null) {
            return Answer.error(404, client.vhost().queueResource(name) + " not found");
        }
        queue.touch();
        return described(200, queue);
    }

    private Answer declareQueue(String name, FieldTable fields) {
        if (name.isEmpty()) {
            return Answer.error(400, "declare queue with empty name not allowed");
        }
        int status = client.vhost().queues().find(name) == null ? 201 : 200;
        return described(
                status,
                client.declarations()
                        .declareQueue(QueueDefinition.fromTable(fields.with("name", FieldValue.of(name)))));
    }

    private Answer declareExchange(String name, FieldTable fields) {
        client.declarations().declareExchange(ExchangeDefinition.fromTable(fields.with("name", FieldValue.of(name))));
        return Answer.DONE;
    }

    private Answer deleteExchange(String name) {
        client.declarations().deleteExchange(name, false);
        return Answer.DONE;
    }

    private static Answer count(int messages) {
        return new Answer(200, Encoded.of(Map.of("message_count", UnsignedLong.valueOf(messages))));
    }

    private Answer described(int status, MessageQueue queue) {
        QueueDefinition definition = queue.definition();
        List<Encoded> map = new ArrayList<>();
        BiConsumer<String, Object> put = (name, value) -> Collections.addAll(
                map, Encoded.string(name), value instanceof Encoded ready ? ready : Encoded.of(value));
        put.accept("name", queue.name());
        put.accept("vhost", client.vhost().name());
        put.accept("type", queue.type().label());
        put.accept("durable", definition.durable());
        put.accept("auto_delete", definition.autoDelete());
        put.accept("exclusive", definition.exclusive());
        put.accept("arguments", FieldValues.fromTable(definition.arguments(), Encoded::string));
        put.accept("message_count", UnsignedLong.valueOf(queue.counts().ready()));
        put.accept("consumer_count", UnsignedInteger.valueOf(queue.declaredConsumerCount()));
        put.accept("leader", BrokerNode.NODE_NAME);
        put.accept("replicas", new String[] {BrokerNode.NODE_NAME});
        return new Answer(status, Encoded.map(map));
    }
}
