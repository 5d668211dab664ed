package mqsh.cli.driver.stomp;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UnreachableException;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.version.RabbitMqVersion;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.Paths;

/**
 * Learns about a RabbitMQ queue without the management API. It subscribes with a queue argument that is invalid. That
 * creates nothing and delivers nothing, and the refusal names what differs from the existing queue.
 */
record StompQueueProbe(RabbitMqStompDialect dialect, String queue) {
    /** RabbitMQ says this in place of its reason when the refused channel has already ended. That is rare. */
    private static final String NO_REASON = "Processing error";

    private static final int MAX_ASKS = 3;

    enum Kind {
        MISSING,
        AUTO_DELETE,
        STREAM,
        /** It exists, and stays when its consumers leave. */
        LASTING,
        /** The login may not configure it, or Web STOMP hung up without giving its reason. */
        UNKNOWN;

        static Kind of(QueueDefinition queue) {
            return queue.isStream() ? STREAM : queue.autoDelete() ? AUTO_DELETE : LASTING;
        }
    }

    /** After 4.3, RabbitMQ's STOMP no longer declares through AMQP and checks no argument, so a probe would really subscribe. */
    private boolean isPossible() {
        return dialect.translatesToAmqp();
    }

    Kind kind() {
        if (!isPossible()) {
            return Kind.UNKNOWN;
        }
        String answer = ask(Map.of("x-expires", "0"));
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

    /**
     * The type of a {@link Kind#LASTING} queue, or "" if it has other arguments: the broker names only the first
     * argument that differs.
     */
    String plainType() {
        // From 4.1 an unknown queue type crashes the channel, so the probe asks for a stream with an invalid age.
        boolean older = !dialect.version().isAtLeast(new RabbitMqVersion(4, 1));
        String answer = ask(Map.of("x-queue-type", older ? "probe" : "stream", "x-max-age", "probe"));
        Matcher type = Pattern.compile("- inequivalent arg 'x-queue-type'.* current is (?:none|[a-z ]*'(\\w+)')")
                .matcher(answer);
        return type.find() ? requireNonNullElse(type.group(1), "classic") : "";
    }

    /**
     * The path to use for a queue of unknown kind, which declares it as plain and durable. That creates a missing queue
     * and fails for any other kind. The usual path would silently drop messages for a missing queue, or delete an
     * auto-delete one.
     */
    String declaringPath(Consumer<String> notices) {
        notices.accept(dialect.broker.name() + " does not tell whether queue '" + queue
                + "' exists, so it is created if need be. If that fails, name it as " + Paths.EXISTING_QUEUE
                + Paths.escape(queue));
        return Paths.QUEUE + Paths.escape(queue);
    }

    private String ask(Map<String, String> impossible) {
        String answer = ask(true, impossible);
        return answer.contains("inequivalent arg 'durable'") ? ask(false, impossible) : answer;
    }

    private String ask(boolean durable, Map<String, String> impossible) {
        String answer = NO_REASON;
        for (int asked = 0; asked < MAX_ASKS && answer.equals(NO_REASON); asked++) {
            answer = askOnce(durable, impossible);
        }
        return answer;
    }

    private String askOnce(boolean durable, Map<String, String> impossible) {
        Frame probe = Frame.of(Command.SUBSCRIBE, "id", "probe", Frame.DESTINATION, Paths.QUEUE + Paths.escape(queue));
        probe.headers()
                .putAll(Map.of("ack", "client", "prefetch-count", "1", "auto-delete", "false", "exclusive", "false"));
        probe.headers().put("durable", String.valueOf(durable));
        probe.headers().putAll(impossible);
        StompClientConnection connection = dialect.broker.connections.take();
        try {
            connection.call(probe);
            return "";
        } catch (ErrorFrameException refusal) {
            return refusal.reason;
        } catch (NotFoundException deletedMeanwhile) {
            return "";
        } catch (UnreachableException lost) {
            // Web STOMP may close the connection without sending its ERROR.
            if (dialect.broker.endpoint.webSocket) {
                return "";
            }
            throw lost;
        } finally {
            connection.drop();
        }
    }
}
