package mqsh.cli.driver.url;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;

/** A broker's URL as it stands in an application's settings. */
public final class PastedUrl {
    private static final Pattern START = Pattern.compile("(\\(\\s*+)?([A-Za-z][A-Za-z0-9+]*+)://");

    /** Spring joins URLs with commas, Celery with semicolons, and Artemis with commas or a hash. */
    private static final Pattern BETWEEN_URLS = Pattern.compile("[,;#]\\s*+(?=[A-Za-z][A-Za-z0-9+]*+://)");

    private static final int AMQPS_PORT = 5671;

    private PastedUrl() {}

    /** Null for a scheme that has no other names and no lists. */
    private static @Nullable String ownScheme(String scheme) {
        return switch (scheme.toLowerCase(Locale.ROOT)) {
            case "amqp", "pyamqp", "librabbitmq", "rabbitmq" -> "amqp";
            case "amqps", "amqp+ssl", "amqp+tls", "pyamqps", "rabbitmqs" -> "amqps";
            case "tcp", "nio", "auto", "auto+nio" -> "tcp";
            case "ssl", "nio+ssl", "auto+ssl", "auto+nio+ssl" -> "ssl";
            case "stomp", "stomp+nio" -> "stomp";
            case "stomp+ssl", "stomp+nio+ssl", "stomp+tls", "stomps" -> "stomp+ssl";
            case "mqtt", "mqtt+nio" -> "mqtt";
            case "mqtts", "mqtt+ssl", "mqtt+nio+ssl", "mqtt+tls" -> "mqtts";
            case "activemq", "activemq+ssl", "artemis", "artemis+ssl", "ignite" -> scheme.toLowerCase(Locale.ROOT);
            default -> null;
        };
    }

    public static BrokerUrl parse(String typed) {
        String text = typed.strip();
        if (text.regionMatches(true, 0, "failover:", 0, "failover:".length())) {
            return BrokerUrl.parse(
                    text.replaceFirst("://(?=\\(|[\\w+]++://)", ":").replace("&amp;", "&"));
        }
        Matcher start = START.matcher(text);
        if (!start.lookingAt() || ownScheme(start.group(2)) == null) {
            return BrokerUrl.parse(text);
        }
        boolean bracketed = start.group(1) != null;
        boolean artemis = bracketed
                || start.group(2).toLowerCase(Locale.ROOT).startsWith("artemis")
                || (start.group(2).equalsIgnoreCase("tcp") && ArtemisParameters.occurIn(text));
        int close = bracketed ? text.lastIndexOf(")?") : -1;
        String list = bracketed
                ? text.substring(1, close < 0 ? text.length() : close).replaceFirst(close < 0 ? "\\)$" : "$", "")
                : text;
        List<BrokerUrl> members = new ArrayList<>();
        for (String member : BETWEEN_URLS.split(list, -1)) {
            String more = close < 0 ? "" : (member.contains("?") ? "&" : "?") + text.substring(close + 2);
            members.add(one(member.strip() + more, artemis));
        }
        BrokerUrl joined = members.stream().reduce(PastedUrl::join).orElseThrow();
        return artemis && members.size() > 1 ? ArtemisParameters.asPair(joined) : joined;
    }

    private static BrokerUrl one(String text, boolean artemis) {
        int mark = text.contains("?") ? text.indexOf('?') : text.length();
        // As copied from an XML file.
        String query = text.substring(mark).replace("&amp;", "&");
        BrokerUrl url = BrokerUrl.parse(text.substring(0, mark) + (artemis ? query.replace(';', '&') : query));
        String scheme = requireNonNullElse(ownScheme(url.scheme()), url.scheme());
        if (artemis) {
            return ArtemisParameters.apply(url.withScheme(scheme));
        }
        if (url.scheme().startsWith("rabbitmq")) {
            // MassTransit takes this port to mean TLS, and allows a slash after the virtual host.
            return AmqpParameters.apply(new BrokerUrl(
                    url.host().port() == AMQPS_PORT ? "amqps" : scheme,
                    url.user(),
                    url.password(),
                    url.hosts(),
                    url.path().replaceFirst("(?<=[^/])/$", ""),
                    url.query()));
        }
        return scheme.startsWith("amqp") ? AmqpParameters.apply(url.withScheme(scheme)) : url.withScheme(scheme);
    }

    /**
     * Merges two URLs of a list. A part that one lacks comes from the other, since in Spring only the first has the
     * login.
     */
    private static BrokerUrl join(BrokerUrl a, BrokerUrl b) {
        Map<String, String> query = new LinkedHashMap<>(a.query());
        b.query().forEach((name, value) -> query.put(name, same("parameter " + name, query.get(name), value)));
        if (!a.scheme().equals(b.scheme())) {
            throw differing("protocol or use of TLS");
        }
        String path = same("virtual host", vhostPath(a), vhostPath(b));
        return new BrokerUrl(
                a.scheme(),
                same("user", a.user(), b.user()),
                same("password", a.password(), b.password()),
                Stream.concat(a.hosts().stream(), b.hosts().stream()).toList(),
                requireNonNullElse(path, ""),
                query);
    }

    private static @Nullable String vhostPath(BrokerUrl url) {
        return url.path().length() <= 1 ? null : url.path().replaceFirst("^/%2[Ff]$", "//");
    }

    private static @Nullable String same(String what, @Nullable String a, @Nullable String b) {
        if (a != null && b != null && !a.equals(b)) {
            throw differing(what);
        }
        return a != null ? a : b;
    }

    private static Failure differing(String what) {
        return new UsageException("the URLs in the list differ in their " + what
                + ", so they may be different brokers. Give one of them");
    }
}
