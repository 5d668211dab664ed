package mqsh.cli.command.server;

import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import mqsh.cli.command.HelpPages;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.topology.DefinitionsFile;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.local.BrokerBuilders;
import mqsh.cli.local.PageBodyReader;
import mqsh.cli.pipeline.input.Input;
import mqsh.cli.support.Environment;
import mqsh.cli.throwaway.JmsServer;
import mqsh.cli.throwaway.JmsVendor;
import mqsh.model.InvalidValueException;
import mqsh.server.BrokerBuilder;
import mqsh.server.ListenerTls;
import mqsh.server.Protocol;
import mqsh.store.StoreOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** How {@code serve} sets the broker up. */
final class ServeOptions {
    private static final String PASSWORD_VARIABLE = "MQSH_SERVE_PASSWORD";

    private static final Set<String> FOR_JMS =
            Set.of("--broker", "--jms-port", "--stomp-port", "--http-port", "--host", "--user", "--password-file");

    @Option(
            names = "--broker",
            paramLabel = "VENDOR",
            description = "activemq or artemis: run the vendor's own JMS broker, in memory.")
    private @Nullable JmsVendor vendor;

    @Option(names = "--jms-port", paramLabel = "PORT", description = "With --broker (default: 61616).")
    private @Nullable Integer jmsPort;

    @Option(names = "--amqp-port", paramLabel = "PORT", description = "Default: 5672. Port 0 is a free one.")
    private @Nullable Integer amqpPort;

    @Option(names = "--stomp-port", paramLabel = "PORT", description = "Default: 61613.")
    private @Nullable Integer stompPort;

    @Option(names = "--mqtt-port", paramLabel = "PORT", description = "Also listen for MQTT, usually on 1883.")
    private @Nullable Integer mqttPort;

    @Option(
            names = "--http-port",
            paramLabel = "PORT",
            description =
                    "For the management API, the web page, /ws and /amq (default: 15672); with --broker, for Jolokia (8161).")
    private @Nullable Integer httpPort;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Keep durable queues and their messages here. Without it nothing is kept.")
    private @Nullable Path data;

    @Option(
            names = "--definitions",
            paramLabel = "FILE",
            description = "Create what these RabbitMQ definitions hold, and say what is left out. May be repeated.")
    private List<String> definitions = new ArrayList<>();

    @Option(
            names = "--allow-origin",
            paramLabel = "ORIGIN",
            description =
                    "Admit web pages from here, such as http://localhost:3000, and clients that use its host name.")
    private List<String> origins = new ArrayList<>();

    @Option(names = "--schema", paramLabel = "FILE", description = "Decode Protobuf or Avro bodies on the web page.")
    private @Nullable Path schema;

    @Option(
            names = "--schema-type",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "NAME",
            description = "Which message or record, if there are several.")
    private @Nullable String schemaType;

    @Option(names = "--salvage", description = "Open a damaged journal, and keep what can still be read.")
    private boolean salvage;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Listen here (default: 127.0.0.1). Beyond loopback it needs --user.")
    private String host = "127.0.0.1";

    @Option(
            names = "--user",
            paramLabel = "NAME",
            description = "An administrator, in place of guest. The password comes from --password-file or "
                    + PASSWORD_VARIABLE + ".")
    private @Nullable String user;

    @Option(
            names = "--password-file",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "FILE",
            description = "Its first line is the password of --user.")
    private @Nullable String passwordFile;

    @Option(
            names = "--amqps-port",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "PORT",
            description = "Also listen for AMQP over TLS.")
    private @Nullable Integer amqpsPort;

    @Option(
            names = "--stomps-port",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "PORT",
            description = "Also listen for STOMP over TLS.")
    private @Nullable Integer stompsPort;

    @Option(
            names = "--mqtts-port",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "PORT",
            description = "Also listen for MQTT over TLS.")
    private @Nullable Integer mqttsPort;

    @Option(
            names = "--https-port",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "PORT",
            description = "Also serve the management API over TLS.")
    private @Nullable Integer httpsPort;

    @Option(
            names = "--tls-cert",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "PEM",
            description = "The server's certificate and its chain.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", order = HelpPages.NAMED_ONLY, paramLabel = "PEM", description = "Its PKCS #8 key.")
    private @Nullable Path key;

    @Option(
            names = "--tls-ca",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "PEM",
            description = "Demand client certificates that this authority signed.")
    private @Nullable Path clientCa;

    @Mixin
    private SpringOptions spring = new SpringOptions();

    /** With {@code freePorts}, a port that the user did not choose is a free one and not the usual one. */
    ServedBroker start(CommandSpec command, Invocation invocation, boolean freePorts) {
        if (passwordFile != null && user == null) {
            throw new UsageException("--password-file needs --user NAME");
        }
        if (vendor == null) {
            if (jmsPort != null) {
                throw new UsageException("--jms-port needs --broker activemq or --broker artemis");
            }
            return ServedEmbeddedBroker.start(builder(invocation, freePorts), user);
        }
        for (OptionSpec given : command.commandLine().getParseResult().matchedOptions()) {
            if (!given.inherited() && !FOR_JMS.contains(given.longestName())) {
                throw new UsageException(
                        given.longestName() + " is for the RabbitMQ-compatible broker, and not for --broker "
                                + vendor.scheme() + ". Leave one of them out");
            }
        }
        return new ServedJmsBroker(vendor, jmsSettings(invocation, freePorts));
    }

    private JmsServer.Settings jmsSettings(Invocation invocation, boolean freePorts) {
        InetAddress address;
        try {
            address = InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new UsageException("--host: no address is named '" + host + "'", e);
        }
        if (user == null && !address.isLoopbackAddress()) {
            throw new UsageException(
                    "listening on " + host + " needs --user and a password, because anyone could connect");
        }
        JmsServer.Ports ports = new JmsServer.Ports(
                checked("jms", requireNonNullElse(jmsPort, freePorts ? 0 : 61616)),
                checked("stomp", requireNonNullElse(stompPort, freePorts ? 0 : 61613)),
                checked("http", requireNonNullElse(httpPort, freePorts ? 0 : 8161)));
        return user == null
                ? new JmsServer.Settings(address, ports, "guest", "guest", false)
                : new JmsServer.Settings(address, ports, user, password(user, invocation), true);
    }

    private BrokerBuilder builder(Invocation invocation, boolean freePorts) {
        Environment environment = invocation.environment();
        BrokerBuilder builder = BrokerBuilders.create().host(host).notices(invocation.notices()::warn);
        listen(builder, Protocol.AMQP, requireNonNullElse(amqpPort, freePorts ? 0 : 5672));
        listen(builder, Protocol.STOMP, requireNonNullElse(stompPort, freePorts ? 0 : 61613));
        listen(builder, Protocol.HTTP, requireNonNullElse(httpPort, freePorts ? 0 : 15672));
        listen(builder, Protocol.AMQPS, amqpsPort);
        listen(builder, Protocol.STOMPS, stompsPort);
        listen(builder, Protocol.HTTPS, httpsPort);
        listen(builder, Protocol.MQTT, mqttPort == null && freePorts ? Integer.valueOf(0) : mqttPort);
        listen(builder, Protocol.MQTTS, mqttsPort);
        boolean securePort = amqpsPort != null || stompsPort != null || httpsPort != null || mqttsPort != null;
        spring.applyTo(builder);
        if (certificate != null) {
            if (!securePort) {
                throw new UsageException(
                        "--tls-cert needs a port to use it on: --amqps-port, --stomps-port, --mqtts-port or --https-port");
            }
            // Qpid Proton sends "vhost:NAME" as the server's name, for which the JDK would end the handshake.
            System.setProperty("jdk.tls.server.disableExtensions", "server_name");
            builder.tls(new ListenerTls(
                    environment.resolve(certificate),
                    environment.resolve(requireNonNullElse(key, certificate)),
                    clientCa == null ? null : environment.resolve(clientCa)));
        } else if (key != null || clientCa != null || securePort) {
            throw new UsageException("TLS needs --tls-cert and --tls-key");
        }
        if (data != null) {
            StoreOptions storage = StoreOptions.in(environment.resolve(data));
            builder.storage(salvage ? storage.salvaging() : storage);
        } else if (salvage) {
            throw new UsageException("--salvage needs --data DIR");
        }
        if (schema != null) {
            builder.bodyReader(new PageBodyReader(BodyCodec.ofSchema(environment.resolve(schema), schemaType)));
        } else if (schemaType != null) {
            throw new UsageException("--schema-type needs --schema FILE");
        }
        if (user != null) {
            builder.user(user, password(user, invocation));
        }
        definitions.forEach(file ->
                builder.definitions(DefinitionsFile.read(file, invocation).definitions()));
        try {
            origins.forEach(builder::allowOrigin);
        } catch (InvalidValueException e) {
            throw new UsageException("--allow-origin: " + e.getMessage());
        }
        return builder;
    }

    private static void listen(BrokerBuilder builder, Protocol protocol, @Nullable Integer port) {
        if (port != null) {
            builder.listen(protocol, checked(protocol.name().toLowerCase(Locale.ROOT), port));
        }
    }

    private static int checked(String protocol, int port) {
        if (port < 0 || port > 65_535) {
            throw new UsageException("--" + protocol + "-port must be from 0 to 65535, not " + port);
        }
        return port;
    }

    private String password(String name, Invocation invocation) {
        String password = invocation.environment().setting(PASSWORD_VARIABLE);
        if (passwordFile != null) {
            try (Input input = Input.open(passwordFile, true, invocation.console(), invocation.environment())) {
                password = input.firstLine(invocation.cancellation());
            }
        }
        if (password == null || password.isEmpty() || name.contains(":")) {
            throw new UsageException(
                    "--user takes a name alone, and needs a password in --password-file or " + PASSWORD_VARIABLE);
        }
        return password;
    }
}
