package mqsh.cli.driver.url;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.error.UsageException;

/** Gives the parameters of other AMQP clients the names of RabbitMQ's specification, and drops those that only tune them. */
final class AmqpParameters {
    /** Of pika, amqplib, kombu, aio-pika, MassTransit and the Erlang and Java clients. None bears on security. */
    private static final Set<String> TUNING = Set.of(
            "backpressure_detection",
            "blocked_connection_timeout",
            "channel_max",
            "channelMax",
            "client_properties",
            "confirm_publish",
            "connect_timeout",
            "connection_attempts",
            "connection_name",
            "fail_fast",
            "frame_max",
            "frameMax",
            "keepAlive",
            "locale",
            "name",
            "noDelay",
            "prefetch",
            "read_timeout",
            "reconnect_interval",
            "retry_delay",
            "socket_timeout",
            "stack_timeout",
            "tcp_options",
            "timeout",
            "ttl",
            "write_timeout");

    private static final Map<String, String> OTHER_NAMES = Map.ofEntries(
            Map.entry("heartbeat_interval", "heartbeat"),
            Map.entry("login_method", "auth_mechanism"),
            Map.entry("auth", "auth_mechanism"),
            Map.entry("cafile", "cacertfile"),
            Map.entry("cacert", "cacertfile"),
            Map.entry("ca_certs", "cacertfile"),
            Map.entry("ssl_ca_certs", "cacertfile"),
            Map.entry("ssl_certfile", "certfile"),
            Map.entry("ssl_keyfile", "keyfile"),
            Map.entry("server_hostname", "server_name_indication"),
            Map.entry("ssl_server_hostname", "server_name_indication"));

    /** One entry of the Python dictionary in pika's {@code ssl_options}. */
    private static final Pattern ENTRY = Pattern.compile(
            "\\G[\\s+]*+['\"](\\w++)['\"][\\s+]*+:[\\s+]*+(?:'([^']*+)'|\"([^\"]*+)\"|([\\w.]++))[\\s+]*+,?");

    private final Map<String, String> own = new LinkedHashMap<>();
    private boolean secure;

    private AmqpParameters() {}

    static BrokerUrl apply(BrokerUrl url) {
        AmqpParameters parameters = new AmqpParameters();
        url.query().forEach(parameters::add);
        return url.withScheme(parameters.secure ? "amqps" : url.scheme()).withQuery(parameters.own);
    }

    private void add(String name, String value) {
        // kombu asks for TLS by any of these, and pika by its one.
        secure |= name.startsWith("ssl_") && !value.equals("None");
        switch (name) {
            case "ssl" -> secure |= BooleanParameters.isOn(name, value);
            case "ssl_options" -> addDictionary(value);
            case "cert_reqs", "ssl_cert_reqs" -> verify(value.matches("(?i)2|(ssl\\.)?(CERT_)?REQUIRED"));
            case "no_verify_ssl" -> verify(!BooleanParameters.isOn(name, value));
            case "fail_if_no_peer_cert" -> verify(true);
            default -> {
                if (!TUNING.contains(name)) {
                    put(OTHER_NAMES.getOrDefault(name, name), value);
                }
            }
        }
    }

    private void verify(boolean verifies) {
        put("verify", verifies ? "verify_peer" : "verify_none");
    }

    private void put(String name, String value) {
        if (!own.computeIfAbsent(name, unused -> value).equals(value)) {
            throw new UsageException("the URL sets " + name + " twice, under different names. Keep one");
        }
    }

    private void addDictionary(String python) {
        String entries = python.equals("None") ? "" : python.strip().replaceAll("^\\{|}$", "");
        Matcher entry = ENTRY.matcher(entries);
        int end = 0;
        for (; entry.find(); end = entry.end()) {
            if (!"None".equals(entry.group(4))) {
                add(
                        entry.group(1),
                        requireNonNullElse(
                                entry.group(2), requireNonNullElse(entry.group(3), String.valueOf(entry.group(4)))));
            }
        }
        if (!entries.substring(end).isBlank()) {
            throw new UsageException(
                    "cannot read the URL's ssl_options. Use --ca-file, --cert-file and --key-file in its place");
        }
    }
}
