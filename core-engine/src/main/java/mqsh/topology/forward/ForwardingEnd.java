package mqsh.topology.forward;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.model.FieldValue;
import mqsh.topology.TopologyPhrases;
import org.jspecify.annotations.Nullable;

/**
 * One end of a shovel or a federation link.
 *
 * @param broker empty for the broker whose definitions these are
 * @param name null for the exchange that each message was first published to
 * @param key of an exchange: what a source is bound with, or what a destination is given; null to keep each message's
 * own
 */
public record ForwardingEnd(
        String broker,
        String vhost,
        boolean isExchange,
        @Nullable String name,
        @Nullable String key) {
    /** In a definitions file, these addresses mean the broker that imports it, as a URI without a host does. */
    public static final Set<String> USUAL_ADDRESSES = Set.of("localhost:5672", "localhost:5671");

    private static final String UNREADABLE = "an address that cannot be read";
    private static final Pattern URI_PARTS =
            Pattern.compile("(?s)(\\w+)://(?:[^/?]*@)?(\\[[^\\]]*]|[^:/?]*)(?::(\\d+))?(?:/([^?]*))?(?:\\?(.*))?");
    private static final Pattern VHOST_OF_AMQP_1 = Pattern.compile("(?:^|&)hostname=vhost:([^&]*)");

    /**
     * A virtual host, with no queue or exchange yet.
     *
     * @param uris one, or a list of the nodes of one broker
     * @param own the addresses of the broker in question, as {@link #address} writes them
     */
    public static ForwardingEnd at(@Nullable FieldValue uris, Set<String> own) {
        List<ForwardingEnd> places = (uris instanceof FieldValue.Array list
                        ? list.texts()
                        : List.of(String.valueOf(uris)))
                .stream()
                        .map(uri -> at(uri, own))
                        .sorted(Comparator.comparing(place -> !place.isLocal()))
                        .toList();
        return places.isEmpty() ? at("", own) : places.get(0);
    }

    private static ForwardingEnd at(String uri, Set<String> own) {
        Matcher parts = URI_PARTS.matcher(uri);
        // A later @ means an unescaped password, pieces of which would be shown as the host or the virtual host.
        if (!parts.matches()
                || (parts.group(4) != null && parts.group(4).contains("@"))
                || (parts.group(5) != null && parts.group(5).contains("@"))) {
            return new ForwardingEnd(UNREADABLE, "?", true, null, null);
        }
        String address = address(
                parts.group(2),
                requireNonNullElse(parts.group(3), parts.group(1).equalsIgnoreCase("amqps") ? "5671" : "5672"));
        Matcher named = VHOST_OF_AMQP_1.matcher(requireNonNullElse(parts.group(5), ""));
        String vhost = decode(named.find() ? named.group(1) : requireNonNullElse(parts.group(4), ""));
        return new ForwardingEnd(
                parts.group(2).isEmpty() || own.contains(address) ? "" : address,
                vhost.isEmpty() ? "/" : vhost,
                true,
                null,
                null);
    }

    /** Such as {@code mq2:5672}. Every loopback address becomes {@code localhost}. */
    public static String address(String host, String port) {
        return host.toLowerCase(Locale.ROOT).replaceFirst("^(127\\.0\\.0\\.1|\\[::1])$", "localhost") + ":" + port;
    }

    static String decode(String encoded) {
        try {
            return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return encoded;
        }
    }

    public static ForwardingEnd local(String vhost) {
        return new ForwardingEnd("", vhost, true, null, null);
    }

    public ForwardingEnd queue(String queue) {
        return new ForwardingEnd(broker, vhost, false, queue, null);
    }

    public ForwardingEnd exchange(@Nullable String exchange, @Nullable String routingKey) {
        return new ForwardingEnd(broker, vhost, true, exchange, routingKey);
    }

    public boolean isReadable() {
        return !broker.equals(UNREADABLE);
    }

    public boolean isLocal() {
        return broker.isEmpty();
    }

    public boolean isIn(String localVhost) {
        return isLocal() && vhost.equals(localVhost);
    }

    public String kind() {
        return isExchange ? "exchange" : "queue";
    }

    /**
     * Such as {@code in virtual host 'eu' at mq2:5672}, with a blank before it; empty if it is in that virtual host.
     */
    public String whereFrom(String localVhost) {
        return isIn(localVhost) ? "" : " in virtual host '" + vhost + "'" + (isLocal() ? "" : " at " + broker);
    }

    /** The place in words, naming its virtual host only if that is not {@code localVhost}. */
    public String seenFrom(String localVhost) {
        String what = name == null
                ? "each message's own exchange"
                : isExchange ? TopologyPhrases.exchange(name) : "queue '" + name + "'";
        return what + (key == null || key.isEmpty() ? "" : " with key '" + key + "'") + whereFrom(localVhost);
    }
}
