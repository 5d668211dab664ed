package mqsh.topology.forward;

import java.util.Set;
import mqsh.model.FieldTable;

/**
 * A shovel or a federation link.
 *
 * @param name of the shovel or of the upstream; empty for a link that another broker keeps to this one
 */
public record Forwarding(Kind kind, String name, ForwardingEnd from, ForwardingEnd to) {
    public enum Kind {
        SHOVEL,
        FEDERATION
    }

    /** From a shovel's parameter. */
    public static Forwarding ofShovel(String name, FieldTable shovel, Set<String> own) {
        ForwardingEnd from = end(shovel, "src-", own);
        return new Forwarding(
                Kind.SHOVEL,
                name,
                from.isExchange() && from.key() == null ? from.exchange(from.name(), "") : from,
                end(shovel, "dest-", own));
    }

    private static ForwardingEnd end(FieldTable shovel, String side, Set<String> own) {
        ForwardingEnd vhost = ForwardingEnd.at(shovel.get(side + "uri"), own);
        String queue = shovel.text(side + "queue");
        String address = shovel.text(side + "address");
        if (address == null) {
            return queue == null
                    ? vhost.exchange(shovel.text(side + "exchange"), shovel.text(side + "exchange-key"))
                    : vhost.queue(queue);
        }
        // AMQP 1.0, in RabbitMQ's forms or as another broker's plain name.
        String[] parts = address.split("/", 4);
        if (address.matches("(?s)/exchanges?/.+")) {
            return vhost.exchange(
                    ForwardingEnd.decode(parts[2]), parts.length > 3 ? ForwardingEnd.decode(parts[3]) : null);
        }
        return vhost.queue(address.matches("(?s)/queues?/[^/]+") ? ForwardingEnd.decode(parts[2]) : address);
    }

    public String subject() {
        return kind == Kind.SHOVEL
                ? "shovel '" + name + "'"
                : name.isEmpty() ? "a federation link" : "federation upstream '" + name + "'";
    }

    /** Says where it forwards a message, naming the destination's virtual host only if that is not {@code vhost}. */
    public String sentence(String vhost) {
        String destination = to.seenFrom(vhost);
        if (kind == Kind.FEDERATION && !from.isExchange() && !to.isExchange()) {
            return subject() + " moves it on to " + destination + ", when consumers there are idle";
        }
        return subject() + (from.isExchange() ? " carries a copy on to " : " moves it on to ") + destination;
    }
}
