package mqsh.cli.driver.url;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/**
 * A broker's or a management API's URL. Unlike {@link URI} it takes several hosts and underscores in them, and neither
 * its errors nor its {@link #toString} ever hold the password.
 *
 * @param scheme in lower case
 * @param path still percent-encoded, with its leading slash; for a URL without {@code //}, all that follows the colon
 */
public record BrokerUrl(
        String scheme,
        @Nullable String user,
        @Nullable String password,
        List<Host> hosts,
        String path,
        Map<String, String> query) {
    public static final BrokerUrl LOCAL = new BrokerUrl("local", null, null, List.of(), "", Map.of());

    /**
     * A host and port.
     *
     * @param name an IPv6 address keeps its brackets
     * @param port 0 when the URL has none
     * @param lastPort above {@code port} only in Ignite's {@code 47500..47509}
     */
    public record Host(String name, int port, int lastPort) {
        public Host(String name, int port) {
            this(name, port, port);
        }

        public int portOr(int usual) {
            return port == 0 ? usual : port;
        }

        @Override
        public String toString() {
            return port == 0 ? name : name + ":" + port + (lastPort == port ? "" : ".." + lastPort);
        }
    }

    public static BrokerUrl parse(String typed) {
        String text = typed.strip();
        if (text.equals("local")) {
            return LOCAL;
        }
        int colon = text.indexOf(':');
        if (colon < 0 || !text.substring(0, colon).matches("[A-Za-z][A-Za-z0-9+.-]*")) {
            throw malformed("it has no scheme");
        }
        String scheme = text.substring(0, colon).toLowerCase(Locale.ROOT);
        if (!text.startsWith("//", colon + 1)) {
            return new BrokerUrl(scheme, null, null, List.of(), text.substring(colon + 1), Map.of());
        }
        int start = colon + 3;
        int end = start;
        while (end < text.length() && "/?#".indexOf(text.charAt(end)) < 0) {
            end++;
        }
        String tail = text.substring(end);
        // An @ is otherwise the end of a login that was cut short by a slash or a question mark.
        String beyondLogins = tail.replaceAll("(?i)[?&][\\w.]*(user|name|password|path|file)=[^&]*", "");
        if (beyondLogins.contains("@") || tail.contains("#")) {
            throw malformed("in a password or a name, write / as %2F, ? as %3F, # as %23 and @ as %40");
        }
        String authority = text.substring(start, end);
        int at = authority.lastIndexOf('@');
        String[] login = at < 0 ? new String[0] : authority.substring(0, at).split(":", 2);
        String[] pathAndQuery = tail.split("\\?", 2);
        return new BrokerUrl(
                scheme,
                login.length > 0 ? decode(login[0]) : null,
                login.length > 1 ? decode(login[1]) : null,
                hosts(authority.substring(at + 1), scheme.equals("ignite")),
                pathAndQuery[0],
                pathAndQuery.length > 1 ? query(pathAndQuery[1]) : Map.of());
    }

    /** The first host, for a protocol that needs one. */
    public Host host() {
        if (hosts.isEmpty()) {
            throw malformed("the scheme must be followed by ://");
        }
        return hosts.get(0);
    }

    public BrokerUrl at(Host one) {
        return new BrokerUrl(scheme, user, password, List.of(one), path, query);
    }

    public BrokerUrl withLogin(@Nullable String newUser, @Nullable String newPassword) {
        return new BrokerUrl(scheme, newUser, newPassword, hosts, path, query);
    }

    public BrokerUrl withScheme(String other) {
        return new BrokerUrl(other, user, password, hosts, path, query);
    }

    public BrokerUrl withQuery(Map<String, String> other) {
        return new BrokerUrl(scheme, user, password, hosts, path, other);
    }

    /** Undoes percent-encoding. A plus stays a plus. */
    public static String decode(String encoded) {
        try {
            return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw malformed("a % must be followed by two hex digits; write % itself as %25");
        }
    }

    /** Percent-encodes one path segment or query value. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Without the password and the query. */
    @Override
    public String toString() {
        if (hosts.isEmpty()) {
            return scheme.equals("local") ? scheme : Words.withoutPasswords(scheme + ":" + path);
        }
        StringJoiner names = new StringJoiner(",");
        for (Host host : hosts) {
            names.add(host.toString());
        }
        return scheme + "://" + (user == null ? "" : encode(user) + "@") + names + path;
    }

    private static List<Host> hosts(String list, boolean ranges) {
        List<Host> hosts = new ArrayList<>();
        Pattern form = Pattern.compile("(\\[[0-9A-Fa-f:.%\\w]+]|[\\w.-]*)(?::(\\d{1,5})(?:\\.\\.(\\d{1,5}))?)?");
        for (String host : list.split(",", -1)) {
            Matcher parts = form.matcher(host.strip());
            if (!parts.matches() || (parts.group(3) != null && !ranges)) {
                throw malformed("the host must be a name or an address, and the port a number");
            }
            if (parts.group(1).isEmpty()) {
                throw malformed("it has no host");
            }
            int port = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
            int last = parts.group(3) == null ? port : Integer.parseInt(parts.group(3));
            if (parts.group(2) != null && (port < 1 || last < port || last > 65_535)) {
                throw malformed("the port must be from 1 to 65535");
            }
            hosts.add(new Host(parts.group(1), port, last));
        }
        return List.copyOf(hosts);
    }

    public static Map<String, String> query(String text) {
        Map<String, String> query = new LinkedHashMap<>();
        for (String pair : text.split("&", -1)) {
            if (!pair.isEmpty()) {
                String[] parts = pair.split("=", 2);
                String value = parts.length > 1 ? decode(parts[1]) : "";
                if (!query.computeIfAbsent(decode(parts[0]), name -> value).equals(value)) {
                    throw malformed("it has a parameter twice, with different values");
                }
            }
        }
        return Collections.unmodifiableMap(query);
    }

    private static Failure malformed(String why) {
        return new UsageException("malformed URL: " + why
                + ". A broker's URL looks like amqp://USER:PASSWORD@HOST:5672/VHOST, or is local");
    }
}
