package mqsh.cli.driver.mqtt;

import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one broker. Each reader has one to itself, and each publisher borrows one that is kept for the next.
 * Under the URL's {@code clientId} there can be only one at a time, so a publisher then shares the reader's.
 */
final class MqttLinks {
    private final MqttEndpoint endpoint;
    private final Environment environment;
    private final ArrayDeque<MqttLink> idle = new ArrayDeque<>();
    private @Nullable MqttLink onlyReader;

    MqttLinks(MqttEndpoint endpoint, Environment environment) {
        this.environment = environment;
        this.endpoint = endpoint;
    }

    MqttLink forSending(Consumer<String> notices) {
        synchronized (this) {
            if (onlyReader != null && onlyReader.loss() == null) {
                return onlyReader;
            }
            for (MqttLink kept; (kept = idle.poll()) != null; ) {
                if (kept.loss() == null) {
                    return kept;
                }
            }
        }
        String clientId = endpoint.clientId();
        MqttLink link = clientId == null ? endpoint.dial(Identity.fresh(), 1) : sparingItsSession(clientId, 1);
        if (link.identity.lasting()) {
            rescuing(link, notices);
        }
        link.inbox.close();
        return link;
    }

    /** For a connection whose messages nobody else gets. */
    Unkept rescuing(MqttLink link, Consumer<String> notices) {
        Unkept unkept = new Unkept(environment, notices);
        link.inbox.rescueTo(unkept);
        return unkept;
    }

    /** One with messages in doubt is not used again, since their answers could still come. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void release(MqttLink link, boolean settled) {
        if (link == onlyReader) {
            return;
        }
        if (settled) {
            idle.add(link);
        } else {
            link.abandon();
        }
    }

    /** With {@code mayBeOthers}, a session that is present is taken up, and otherwise none is left behind. */
    MqttLink forReading(Identity identity, boolean mayBeOthers, int window) {
        boolean only = identity.clientId().equals(endpoint.clientId());
        if (only) {
            synchronized (this) {
                if (onlyReader != null && onlyReader.loss() == null) {
                    throw new RefusedException("another command is reading as '" + identity.clientId()
                            + "', and a broker allows one connection for each client identifier");
                }
            }
            close();
        }
        MqttLink link = mayBeOthers ? sparingItsSession(identity.clientId(), window) : endpoint.dial(identity, window);
        synchronized (this) {
            onlyReader = only ? link : onlyReader;
        }
        return link;
    }

    /** Closes the connection, and ends its session. */
    void endSession(MqttLink link) {
        link.close();
        endpoint.dial(link.identity.passing(), 1).close();
    }

    void close() {
        List<MqttLink> kept;
        synchronized (this) {
            kept = List.copyOf(idle);
            idle.clear();
        }
        kept.forEach(MqttLink::close);
    }

    /** A clean start would end the session that this identifier may have, and only connecting shows whether it has one. */
    private MqttLink sparingItsSession(String clientId, int window) {
        MqttLink link = endpoint.dial(new Identity(clientId, true), window);
        if (link.hadSession()) {
            return link;
        }
        link.close();
        return endpoint.dial(link.identity.passing(), window);
    }
}
