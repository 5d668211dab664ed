package mqsh.cli.driver.stomp;

import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.support.Failure;
import mqsh.stomp.Paths;

/**
 * How to send to one destination.
 *
 * @param receipts the server answers each message
 * @param confirms a receipt means that the message was not dropped as unroutable
 */
record Route(Destination destination, String path, boolean receipts, boolean confirms) {

    static Route plan(StompBroker broker, Destination given, PublishRequest request) {
        Dialect dialect = broker.dialect();
        Destination to = dialect.understand(given);
        String path = dialect.path(to);
        boolean receipts = broker.givesReceiptsFor(to);
        boolean blind = dialect == Dialect.RABBITMQ && to instanceof Destination.Exchange;
        if (to instanceof Destination.Queue
                && (dialect == Dialect.RABBITMQ || (dialect == Dialect.MQSH && request.create()))) {
            QueueProbe probe = new QueueProbe(broker, to.name());
            QueueProbe.Kind kind = probe.kind();
            if (kind == QueueProbe.Kind.MISSING && !request.create()) {
                throw broker.missingQueue(to.name());
            } else if (kind == QueueProbe.Kind.MISSING) {
                path = Paths.QUEUE + Paths.escape(to.name());
            } else if (kind == QueueProbe.Kind.UNKNOWN && dialect == Dialect.RABBITMQ) {
                blind = given instanceof Destination.Path;
                path = blind ? path : probe.declaringPath(request.notices());
            }
        }
        Route route = new Route(to, path, receipts, receipts && !blind);
        if (!route.confirms && dialect != Dialect.SPRING && request.guarded() && !request.force()) {
            throw Failure.refused("over STOMP, " + broker.name() + " does not say whether a message to " + to
                    + " reached a queue, so these could be lost. Use amqp://, or add --force");
        }
        if (request.guarded() && !request.force() && dialect != Dialect.SPRING && !(to instanceof Destination.Topic)) {
            request.notices().accept("over STOMP, mqsh cannot check whether " + to + " drops messages when it is full");
        }
        if (blind) {
            request.notices()
                    .accept("over STOMP, RabbitMQ does not say whether a message to " + to + " reached a queue");
        }
        return route;
    }
}
