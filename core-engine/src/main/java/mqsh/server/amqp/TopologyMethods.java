package mqsh.server.amqp;

import static mqsh.server.amqp.QueueNames.name;

import mqsh.amqp.Flags;
import mqsh.amqp.Method;
import mqsh.broker.session.Client;
import mqsh.model.FieldReader;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.queue.MessageQueue;

/** The methods of the exchange and queue classes. */
record TopologyMethods(Client client, FrameWriter out, QueueNames names) {

    void handle(Method method, FieldReader in) {
        in.uint16();
        switch (method) {
            case EXCHANGE_DECLARE -> declareExchange(in);
            case EXCHANGE_DELETE -> {
                String exchange = name(in);
                Flags flags = Flags.read(in);
                client.declarations().deleteExchange(exchange, flags.at(0));
                answer(flags.at(1), Method.EXCHANGE_DELETE_OK);
            }
            case EXCHANGE_BIND, EXCHANGE_UNBIND -> bindExchange(in, method == Method.EXCHANGE_BIND);
            case QUEUE_DECLARE -> declareQueue(in);
            case QUEUE_BIND, QUEUE_UNBIND -> bindQueue(in, method == Method.QUEUE_BIND);
            case QUEUE_PURGE -> {
                int purged = client.declarations().purgeQueue(names.queue(in));
                answer(Flags.read(in).at(0), Method.QUEUE_PURGE_OK, purged);
            }
            case QUEUE_DELETE -> {
                String queue = names.queue(in);
                Flags flags = Flags.read(in);
                int dropped = client.declarations().deleteQueue(queue, flags.at(0), flags.at(1));
                answer(flags.at(2), Method.QUEUE_DELETE_OK, dropped);
            }
            default -> throw AmqpChannel.unexpected(method);
        }
    }

    private void declareExchange(FieldReader in) {
        String exchange = name(in);
        String type = in.shortString();
        Flags flags = Flags.read(in);
        if (flags.at(0)) {
            client.declarations().inspectExchange(exchange);
        } else {
            client.declarations()
                    .declareExchange(
                            new ExchangeDefinition(exchange, type, flags.at(1), flags.at(2), flags.at(3), in.table()));
        }
        answer(flags.at(4), Method.EXCHANGE_DECLARE_OK);
    }

    private void bindExchange(FieldReader in, boolean bind) {
        String destination = name(in);
        String source = name(in);
        String key = in.shortString();
        boolean noWait = Flags.read(in).at(0);
        change(new Binding(source, destination, true, key, in.table()), bind);
        answer(noWait, bind ? Method.EXCHANGE_BIND_OK : Method.EXCHANGE_UNBIND_OK);
    }

    private void declareQueue(FieldReader in) {
        String name = name(in);
        Flags flags = Flags.read(in);
        if (name.equals(Client.DIRECT_REPLY_TO)) {
            declared(name, 0, 1, flags.at(4));
            return;
        }
        MessageQueue queue = flags.at(0)
                ? client.declarations().inspectQueue(name)
                : client.declarations()
                        .declareQueue(new QueueDefinition(name, flags.at(1), flags.at(2), flags.at(3), in.table()));
        declared(queue.name(), queue.counts().ready(), queue.declaredConsumerCount(), flags.at(4));
    }

    private void declared(String queue, int ready, int consumers, boolean noWait) {
        names.declared(queue);
        if (!noWait) {
            client.whenDeclared(() -> out.send(
                    Method.QUEUE_DECLARE_OK,
                    ok -> ok.shortString(queue).uint32(ready).uint32(consumers)));
        }
    }

    private void bindQueue(FieldReader in, boolean bind) {
        String given = name(in);
        String queue = names.orLastDeclared(given);
        String exchange = name(in);
        String key = in.shortString();
        boolean noWait = bind && Flags.read(in).at(0);
        change(new Binding(exchange, queue, false, given.isEmpty() && key.isEmpty() ? queue : key, in.table()), bind);
        answer(noWait, bind ? Method.QUEUE_BIND_OK : Method.QUEUE_UNBIND_OK);
    }

    private void change(Binding binding, boolean bind) {
        if (bind) {
            client.declarations().bind(binding);
        } else {
            client.declarations().unbind(binding);
        }
    }

    private void answer(boolean noWait, Method ok) {
        if (!noWait) {
            client.whenDeclared(() -> out.send(ok));
        }
    }

    private void answer(boolean noWait, Method ok, int messageCount) {
        if (!noWait) {
            client.whenDeclared(() -> out.send(ok, arguments -> arguments.uint32(messageCount)));
        }
    }
}
