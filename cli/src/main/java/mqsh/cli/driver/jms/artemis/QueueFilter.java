package mqsh.cli.driver.jms.artemis;

import java.util.function.Consumer;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.apache.activemq.artemis.selector.filter.BooleanExpression;
import org.apache.activemq.artemis.selector.filter.FilterException;
import org.apache.activemq.artemis.selector.filter.Filterable;
import org.apache.activemq.artemis.selector.impl.SelectorParser;
import org.jspecify.annotations.Nullable;

/** Fails for a message that a queue's filter would reject. It uses the same evaluator as the broker. */
final class QueueFilter implements Consumer<jakarta.jms.Message> {
    private final String queue;
    private final String filter;
    private final BooleanExpression expression;

    QueueFilter(String queue, String filter) {
        this.queue = queue;
        this.filter = filter;
        try {
            this.expression = SelectorParser.parse(filter);
        } catch (FilterException e) {
            throw cannotTell(e);
        }
    }

    @Override
    public void accept(jakarta.jms.Message message) {
        try {
            if (!expression.matches(new Fields(((ActiveMQMessage) message).getCoreMessage()))) {
                throw new NotFoundException("the message is unroutable: " + queue + " takes only those with " + filter);
            }
        } catch (FilterException e) {
            throw cannotTell(e);
        }
    }

    private Failure cannotTell(FilterException cause) {
        return new RefusedException(
                "cannot tell whether " + queue + " would keep the message, since it has the filter " + filter, cause);
    }

    private record Fields(ClientMessage message) implements Filterable {
        @Override
        public <T> @Nullable T getBodyAs(Class<T> type) {
            return null;
        }

        @Override
        public @Nullable Object getProperty(SimpleString name) {
            Object value = switch (name.toString()) {
                case "AMQPriority" -> (int) message.getPriority();
                case "AMQDurable" -> message.isDurable() ? "DURABLE" : "NON_DURABLE";
                case "AMQTimestamp" -> System.currentTimeMillis();
                case "AMQSize" -> message.getEncodeSize();
                case "AMQGroupID" -> message.getGroupID();
                default -> message.getObjectProperty(name);
            };
            return value instanceof SimpleString text ? text.toString() : value;
        }

        @Override
        public @Nullable Object getLocalConnectionId() {
            return null;
        }
    }
}
