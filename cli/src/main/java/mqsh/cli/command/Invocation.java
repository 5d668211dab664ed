package mqsh.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.Tracing;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.output.Console;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Notices;
import mqsh.cli.output.Output;
import mqsh.cli.output.OutputFormat;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/** Everything that one run of a command may use: its streams, environment, broker and cancellation. */
public final class Invocation {
    private final Session session;
    private final GlobalOptions options;
    private final Action action;
    private final Cancellation cancellation;
    private final Notices notices;
    private final Output out;
    /** For each broker that is traced under {@code --verbose}, what ends the trace. */
    private final Map<Broker, Runnable> traces = new ConcurrentHashMap<>();

    private @Nullable Target target;
    private @Nullable BodyCodec bodies;

    Invocation(Session session, GlobalOptions options, Action action, Cancellation cancellation) {
        this.session = session;
        this.options = options;
        this.action = action;
        this.cancellation = cancellation;
        this.notices = new Notices(session.console(), options.quiet);
        this.out = new Output(
                session.console(),
                session.environment(),
                requireNonNullElse(options.format, OutputFormat.AUTO),
                notices);
    }

    /** A copy for another session. It keeps the chosen broker, even if the selected context changes meanwhile. */
    Invocation in(Session other) {
        Invocation moved = new Invocation(other, options, action, cancellation);
        moved.target = target;
        return moved;
    }

    void run() {
        Duration timeout = options.timeout;
        Duration connecting = requireNonNullElse(options.connectTimeout, Duration.ZERO);
        try (ResponseTimeout limit =
                timeout == null ? null : ResponseTimeout.of(timeout.compareTo(connecting) < 0 ? connecting : timeout)) {
            action.run(this);
        } catch (Failure failure) {
            flushDespite(failure);
            throw failure;
        } finally {
            traces.values().forEach(Runnable::run);
        }
        out.flush();
    }

    /**
     * Flushes what a failing command has printed. If the flush fails too, the first failure is still the one reported.
     */
    private void flushDespite(Failure failure) {
        try {
            out.flush();
        } catch (Failure second) {
            failure.addSuppressed(second);
        }
    }

    public Output out() {
        return out;
    }

    public Notices notices() {
        return notices;
    }

    public Console console() {
        return session.console();
    }

    public Environment environment() {
        return session.environment();
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    public GlobalOptions options() {
        return options;
    }

    public DriverOptions driverOptions() {
        return options.driverOptions;
    }

    /** For a command that runs other lines. They share this command's connections and inherit its global options. */
    public Session session() {
        return session.withDefaults(options);
    }

    /**
     * The command's body codec. The filter and the printer share it, so a schema is read and a body decoded only once.
     */
    public BodyCodec bodies(Supplier<BodyCodec> first) {
        if (bodies == null) {
            bodies = first.get();
        }
        return bodies;
    }

    public Target target() {
        if (target == null) {
            target = Targets.resolve(options, environment(), session.contexts());
        }
        return target;
    }

    @Nullable
    Target chosenTarget() {
        return target;
    }

    /** The chosen broker. It stays open after the command: do not close it. */
    public Broker broker() {
        return broker(target(), action.writes(), driverOptions());
    }

    /**
     * Any broker, for a command that works with two.
     *
     * @param used the driver options that are meant for this one
     */
    public Broker broker(Target which, boolean writes, DriverOptions used) {
        if (writes && which.readOnly()) {
            throw new RefusedException("the context '" + which.context()
                    + "' is read-only, and this command sends, consumes or changes something. Use another context");
        }
        Broker broker = session.connections().broker(which, environment());
        used.over(which.options()).requireUnderstood(session.connections().driver(which), broker);
        if (options.verbose && broker instanceof Tracing tracing) {
            traces.computeIfAbsent(broker, unused -> tracing.trace(line -> notices.line(Escapes.line(line))));
        }
        return broker;
    }

    /**
     * Returns a capability of the chosen broker, or fails as unsupported. {@code job} completes "BROKER cannot ...".
     */
    public <T> T require(Class<T> capability, String job) {
        return broker().require(capability, job);
    }

    public ManagementApi management() {
        return require(
                ManagementApi.class,
                "do this, which needs RabbitMQ's management API. Use an amqp:// URL, or the broker's own console");
    }

    /** Asks the user before something that cannot be undone. See {@link Notices#confirm}. */
    public void confirm(String risk, String verb) {
        notices.confirm(risk, verb, cancellation);
    }
}
