package mqsh.server.http;

import mqsh.broker.BrokerNode;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.SessionListener;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.model.Message;

/** Publishing within one HTTP request, for the management API and the page. */
public final class HttpPublishing {
    private HttpPublishing() {}

    public static ClientSession openSession(Client client) {
        return client.openSession(1, SessionListener.NONE);
    }

    /** Refuses during an alarm instead of blocking, because a blocked request would keep its body in memory. */
    public static PublishOutcome publish(ClientSession session, BrokerNode broker, Message message) {
        String alarm = broker.alarm().reason();
        if (alarm != null) {
            throw ReplyCode.RESOURCE_ERROR.because("nothing was published, because publishers are blocked: " + alarm);
        }
        return session.publisher().publish(message, true);
    }
}
