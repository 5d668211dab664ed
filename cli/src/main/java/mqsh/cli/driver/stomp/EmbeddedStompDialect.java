package mqsh.cli.driver.stomp;

import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Frame;
import mqsh.stomp.Paths;

/** The embedded broker: RabbitMQ's destinations and Spring's. It says whether a message was routed, and describes its queues. */
final class EmbeddedStompDialect extends RabbitMqStompDialect {
    EmbeddedStompDialect(StompBroker broker, ConnectedFrame connectedFrame) {
        super(broker, connectedFrame);
    }

    @Override
    String path(Destination destination) {
        return destination instanceof Destination.Topic ? Paths.TOPIC + destination.name() : super.path(destination);
    }

    @Override
    boolean mayBeApplication(Destination destination) {
        return isApplicationPath(destination);
    }

    @Override
    boolean givesReceiptsFor(Destination destination) {
        return true;
    }

    @Override
    boolean reportsUnroutable() {
        return true;
    }

    @Override
    boolean sendsAmqpProperties() {
        return true;
    }

    @Override
    boolean stopsAtRefusal() {
        return true;
    }

    @Override
    StompSubscription subscription(
            StompClientConnection connection, ReadRequest request, Frame subscribe, RabbitMqLookup queue) {
        return new EmbeddedSubscription(connection, request, subscribe);
    }

    @Override
    RabbitMqLookup lookUp(String queue) {
        return new EmbeddedLookup(broker.connections, queue);
    }
}
