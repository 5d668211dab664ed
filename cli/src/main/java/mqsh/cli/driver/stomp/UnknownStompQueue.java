package mqsh.cli.driver.stomp;

import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.stomp.Frame;
import mqsh.stomp.StompVersion;

/** A queue on a server that mqsh does not know. */
final class UnknownStompQueue implements StompQueue {

    private final ReadRequest request;
    private final Frame subscribe;
    private final boolean cumulative;
    private final RedeliveryLog log;

    UnknownStompQueue(StompBroker broker, ReadRequest request, Frame subscribe) {
        this.request = request;
        this.subscribe = subscribe;
        this.cumulative = broker.dialect().connectedFrame.version() == StompVersion.V1_0;
        this.log = new RedeliveryLog(broker, request.from());
        if (cumulative && request.mode().filtered()) {
            throw broker.cannot("acknowledge one message and leave another, as it speaks only STOMP 1.0");
        }
        subscribe.headers().put("ack", cumulative ? "client" : "client-individual");
    }

    @Override
    public SourceFacts facts() {
        return SourceFacts.unknown("it does not know this kind of STOMP server");
    }

    @Override
    public AllowedAttempts attempts() {
        return AllowedAttempts.UNKNOWN_BROKER;
    }

    @Override
    public StompSubscription subscribe(StompClientConnection connection) {
        return new FixedSubscription(connection, request, subscribe);
    }

    /** With cumulative ACKs a single message cannot be republished, so its failures are not counted. */
    @Override
    public UsedAttempts usedAttempts(Frame frame, Delivery delivery) {
        return cumulative ? UsedAttempts.NONE : UsedAttempts.of(1 + log.add(frame.header("message-id", "")));
    }

    @Override
    public void closed(boolean orderly) {
        log.close(orderly);
    }
}
