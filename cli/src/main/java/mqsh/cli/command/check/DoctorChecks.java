package mqsh.cli.command.check;

import static mqsh.cli.command.check.Check.Verdict.FAILED;
import static mqsh.cli.command.check.Check.Verdict.OK;
import static mqsh.cli.command.check.Check.Verdict.SKIPPED;
import static mqsh.cli.command.check.Check.Verdict.WARNING;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import mqsh.cli.command.check.Check.Step;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.driver.url.FailoverUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.error.VhostRefusedException;
import mqsh.cli.support.Words;

/**
 * The checks of {@code doctor}. The steps from TLS to the virtual host are one real connection through the broker's
 * driver, whose failure is assigned to a step. So the result cannot differ from what other commands meet.
 */
final class DoctorChecks {
    private static final Map<String, Integer> USUAL_PORTS = Map.of(
            "amqp",
            5672,
            "amqps",
            5671,
            "amqp1",
            5672,
            "amqp1s",
            5671,
            "mqtt",
            1883,
            "mqtts",
            8883,
            "activemq",
            61616,
            "artemis",
            61616,
            "stomp",
            61613,
            "ibmmq",
            1414);

    private final Target target;
    private final String scheme;
    private final List<BrokerUrl.Host> hosts;
    private final Broker broker;
    private final Consumer<Check> report;
    private final Set<Step> remaining = EnumSet.range(Step.NAME, Step.ALARMS);

    DoctorChecks(Target target, Broker broker, Consumer<Check> report) {
        this.target = target;
        List<BrokerUrl> members = FailoverUrl.members(target.url());
        this.scheme = members.get(0).scheme();
        this.hosts = members.stream().flatMap(member -> member.hosts().stream()).toList();
        this.broker = broker;
        this.report = report;
    }

    void run() {
        if (network() && connection()) {
            HealthChecks health = new HealthChecks(broker, new BrokerExpectations(), false);
            Check alarms = health.make(Step.ALARMS);
            add(new PermissionCheck(target, broker, alarms.verdict() != FAILED).check());
            Check api = api();
            add(api);
            add(alarms);
            if (api.verdict() == OK) {
                HealthChecks.USUAL.stream()
                        .filter(step -> step.compareTo(Step.ALARMS) > 0)
                        .map(health::make)
                        .filter(check -> check.verdict() != SKIPPED)
                        .forEach(this::add);
            }
        }
        List.copyOf(remaining).forEach(step -> add(step.is(SKIPPED, "after the failure above")));
    }

    private boolean add(Check check) {
        remaining.remove(check.step());
        report.accept(check);
        return check.verdict() != FAILED;
    }

    private boolean network() {
        if (hosts.isEmpty()) {
            return add(Step.NAME.is(SKIPPED, "the URL names no host"))
                    && add(Step.PORT.is(SKIPPED, "the URL names no port"));
        }
        int usual = USUAL_PORTS.getOrDefault(scheme, 0);
        return add(onEach(
                        Step.NAME,
                        host -> host.name() + " is "
                                + InetAddress.getByName(host.name()).getHostAddress()))
                && add(
                        hosts.stream().anyMatch(host -> host.portOr(usual) == 0)
                                ? Step.PORT.is(SKIPPED, "the URL names no port, so the protocol's check covers it")
                                : onEach(Step.PORT, host -> connectToAny(host, usual)));
    }

    private interface Probe {
        String on(BrokerUrl.Host host) throws IOException;
    }

    /** With several hosts, one that works is enough to continue. */
    private Check onEach(Step step, Probe probe) {
        List<String> findings = new ArrayList<>();
        int failures = 0;
        for (BrokerUrl.Host host : hosts) {
            try {
                findings.add(probe.on(host));
            } catch (IOException e) {
                findings.add(new CannotConnectException(host.toString(), e).getMessage());
                failures++;
            }
        }
        return step.is(failures == 0 ? OK : failures < findings.size() ? WARNING : FAILED, String.join("; ", findings));
    }

    /** Tries each port of the host's range. In an Ignite URL's range, most ports are closed. */
    private String connectToAny(BrokerUrl.Host host, int usual) throws IOException {
        for (int port = host.portOr(usual); ; port++) {
            try {
                return connect(host.name(), port);
            } catch (ConnectException refused) {
                if (port >= host.lastPort()) {
                    throw refused;
                }
            }
        }
    }

    private String connect(String host, int port) throws IOException {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(host, port), (int)
                    Math.min(Integer.MAX_VALUE, target.connectTimeout().toMillis()));
        }
        return host + ":" + port + " is open";
    }

    private boolean connection() {
        boolean secure = scheme.matches(".*(amqps|amqp1s|mqtts|https|wss|ssl)");
        String product = "";
        Failure failure = null;
        try {
            product = broker.identify();
        } catch (Failure thrown) {
            failure = thrown;
        }
        String user = target.url().user();
        List<Check> passes = List.of(
                secure
                        ? Step.TLS.is(OK, "the certificate is trusted, and is for this host")
                        : Step.TLS.is(SKIPPED, "not asked for"),
                Step.PROTOCOL.is(OK, (product.isEmpty() ? "the broker" : product) + " answers"),
                Step.LOGIN.is(OK, user == null ? "the default login is accepted" : "'" + user + "' is accepted"),
                Step.VHOST.is(OK, "connected to " + broker.name()));
        for (Check pass : passes) {
            if (failure != null && pass.step() == stepOf(failure, secure)) {
                return add(pass.step().is(FAILED, failure.getMessage()));
            }
            add(pass);
        }
        return true;
    }

    private static Step stepOf(Failure failure, boolean secure) {
        if (failure instanceof RefusedException || failure instanceof NotFoundException) {
            // STOMP refuses a login and a virtual host alike, so an unspecific refusal counts against the login.
            return failure instanceof VhostRefusedException ? Step.VHOST : Step.LOGIN;
        }
        for (Throwable cause = failure; secure && cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLException
                    || cause instanceof SocketTimeoutException
                    || failure instanceof UsageException) {
                return Step.TLS;
            }
        }
        // A server that closes the connection during the TLS handshake causes only a SocketException.
        return secure && failure.getCause() instanceof SocketException ? Step.TLS : Step.PROTOCOL;
    }

    private Check api() {
        try {
            Optional<ManagementApi> api = broker.capability(ManagementApi.class);
            if (api.isPresent()) {
                api.get().get(ManagementApi.path("exchanges", api.get().vhost()) + "?columns=name&disable_stats=true");
                return Step.API.is(OK, api.get().name() + " answers, and accepts the login");
            }
            Optional<QueueAdmin> queues = broker.capability(QueueAdmin.class);
            return queues.isEmpty()
                    ? Step.API.is(SKIPPED, "this kind of broker has none")
                    : Step.API.is(
                            OK, "it lists " + Words.count(queues.get().list().size(), "queue"));
        } catch (Failure failure) {
            return Step.API.is(
                    failure instanceof UnsupportedException ? SKIPPED : FAILED,
                    failure.and("Sending and receiving work without it").getMessage());
        }
    }
}
