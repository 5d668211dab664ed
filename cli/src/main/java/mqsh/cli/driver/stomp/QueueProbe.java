package mqsh.cli.driver.stomp;

import java.util.function.Consumer;
import mqsh.cli.support.Failure;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.Paths;

/**
 * Learns about a RabbitMQ queue, for which STOMP has no frame. It subscribes with an argument that no queue can have:
 * that creates nothing and delivers nothing, and the refusal says what differs from the queue that is there.
 */
record QueueProbe(StompBroker broker, String queue) {
    enum Kind {
        MISSING,
        AUTO_DELETE,
        STREAM,
        /** It exists, and stays when its consumers leave. */
        LASTING,
        /** The login may not configure it, or Web STOMP hung up without giving its reason. */
        UNKNOWN
    }

    /** After 4.3, RabbitMQ's STOMP no longer declares through AMQP and checks no argument, so a probe would really subscribe. */
    boolean isPossible() {
        StompLink link = broker.greeted();
        return link.dialect() == Dialect.MQSH || link.server().matches("RabbitMQ/(3\\.|4\\.[0-3]\\b).*");
    }

    Kind kind() {
        if (!isPossible()) {
            return Kind.UNKNOWN;
        }
        String answer = ask("x-expires", "0", true);
        if (answer.contains("inequivalent arg 'durable'")) {
            answer = ask("x-expires", "0", false);
        }
        if (answer.contains("- invalid arg 'x-expires'")) {
            return Kind.MISSING;
        } else if (answer.contains("- inequivalent arg 'auto_delete'")) {
            return Kind.AUTO_DELETE;
        } else if (answer.matches(".*- inequivalent arg 'x-queue-type'.* current is [a-z ]*'stream'.*")) {
            return Kind.STREAM;
        }
        return answer.contains("- inequivalent arg") || answer.contains("RESOURCE_LOCKED")
                ? Kind.LASTING
                : Kind.UNKNOWN;
    }

    /** False also where another argument hides the type. */
    boolean isClassic() {
        if (!isPossible()) {
            return false;
        }
        String answer = ask("x-queue-type", "probe", true);
        return answer.matches(".*- inequivalent arg '(durable|auto_delete)'.*")
                || answer.matches(".*- inequivalent arg 'x-queue-type'.* current is (none|[a-z ]*'classic').*");
    }

    /**
     * For a queue of unknown kind: the path that declares it plain and durable. That creates a missing one and fails
     * for any other kind, where the usual path would drop messages, or delete an auto-delete queue.
     */
    String declaringPath(Consumer<String> notices) {
        notices.accept(broker.name() + " does not tell whether queue '" + queue
                + "' exists, so it is created if need be. If that fails, name it as " + Paths.EXISTING_QUEUE
                + Paths.escape(queue));
        return Paths.QUEUE + Paths.escape(queue);
    }

    private String ask(String argument, String impossible, boolean durable) {
        StompLink link = broker.takeLink();
        try {
            link.call(Frame.of(
                    Command.SUBSCRIBE,
                    "id",
                    "probe",
                    Frame.DESTINATION,
                    Paths.QUEUE + Paths.escape(queue),
                    "ack",
                    "client",
                    "prefetch-count",
                    "1",
                    "durable",
                    String.valueOf(durable),
                    "auto-delete",
                    "false",
                    "exclusive",
                    "false",
                    argument,
                    impossible));
            return "";
        } catch (Failure refusal) {
            return refusal.getMessage();
        } finally {
            link.drop();
        }
    }
}
