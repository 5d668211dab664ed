package mqsh.cli.driver.stomp;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Requesting;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Failure;
import org.jspecify.annotations.Nullable;

/** An ERROR ends a connection, and only its end returns messages, so each publisher and source has one to itself. */
final class StompBroker implements Broker, Publishing, Reading {
    final StompEndpoint endpoint;

    /** Where a thread waits for answers. Its request must leave by the same connection to be answered there. */
    final Map<Thread, StompLink> asking = new ConcurrentHashMap<>();

    private final AtomicReference<@Nullable StompLink> spare = new AtomicReference<>();
    private volatile @Nullable Dialect dialect;

    StompBroker(StompEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Override
    public String name() {
        return endpoint.name();
    }

    @Override
    public boolean can(Ability ability) {
        return switch (ability) {
            case CONFIRM, ACKNOWLEDGE -> dialect() != Dialect.SPRING;
            case CHECK_EXISTENCE -> dialect().hasExchanges();
            case BROWSE -> false;
        };
    }

    @Override
    public String identify() {
        return greeted().identity();
    }

    @Override
    public boolean holdsMessages(Destination destination) {
        Destination place = dialect().understand(destination);
        return dialect().hasExchanges()
                ? place instanceof Destination.Queue
                : dialect() != Dialect.SPRING && place.holdsMessages();
    }

    @Override
    public <T> Optional<T> capability(Class<T> type) {
        return type == Requesting.class
                ? Optional.of(type.cast(new StompRequesting(this)))
                : Broker.super.capability(type);
    }

    @Override
    public Publisher publisher(PublishRequest request, Publisher.Listener listener) {
        return new StompPublisher(this, request, listener);
    }

    @Override
    public Source read(ReadRequest request) {
        return new Subscribing(this, request).open();
    }

    Dialect dialect() {
        Dialect known = dialect;
        return known == null ? greeted().dialect() : known;
    }

    /** Only for what the server said when it was connected to: the link may be another's by now. */
    StompLink greeted() {
        StompLink link = takeLink();
        giveBack(link);
        return link;
    }

    /** Behind a WebSocket may stand a Spring application that handles such a path itself, and relays only the rest. */
    boolean givesReceiptsFor(Destination destination) {
        boolean mayBeRelay = endpoint.webSocket && dialect() != Dialect.MQSH;
        return dialect() != Dialect.SPRING && !(mayBeRelay && Dialect.isApplicationPath(destination));
    }

    StompLink takeLink() {
        StompLink link = spare.getAndSet(null);
        link = link != null && link.isOpen() ? link : endpoint.dial();
        dialect = link.dialect();
        return link;
    }

    /** It must have nothing outstanding. */
    void giveBack(StompLink link) {
        if (!spare.compareAndSet(null, link)) {
            link.disconnectQuietly();
        }
    }

    Failure missingQueue(String queue) {
        return Failure.notFound("no queue '" + queue + "' on " + name() + ". To create it, send to it with --create");
    }

    @Override
    public void close() {
        StompLink link = spare.getAndSet(null);
        if (link != null) {
            link.disconnectQuietly();
        }
    }
}
