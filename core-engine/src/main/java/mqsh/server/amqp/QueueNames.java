package mqsh.server.amqp;

import mqsh.broker.error.ReplyCode;
import mqsh.model.FieldReader;

/** Reads the names in methods. An empty queue name stands for the queue last declared on the channel. */
final class QueueNames {
    private String lastDeclared = "";

    /** RabbitMQ drops line breaks from the names of queues and exchanges. */
    static String name(FieldReader in) {
        return in.shortString().replace("\n", "").replace("\r", "");
    }

    void declared(String queue) {
        lastDeclared = queue;
    }

    String queue(FieldReader in) {
        return orLastDeclared(name(in));
    }

    String orLastDeclared(String name) {
        if (name.isEmpty() && lastDeclared.isEmpty()) {
            throw ReplyCode.NOT_FOUND.because("no previously declared queue");
        }
        return name.isEmpty() ? lastDeclared : name;
    }
}
