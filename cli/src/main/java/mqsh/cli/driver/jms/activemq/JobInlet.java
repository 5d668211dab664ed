package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNull;

import jakarta.jms.JMSException;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.Attempts;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.jms.Browser;
import mqsh.cli.driver.jms.JmsReadTarget;
import mqsh.cli.driver.jms.JmsReceiver;
import mqsh.cli.driver.jms.Lease;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.filter.BooleanExpression;
import org.jspecify.annotations.Nullable;

/** The scheduled messages of a queue or a topic. Reading them costs no delivery. */
final class JobInlet implements JmsReadTarget {
    private final Lease lease;
    private final WebConsole console;
    private final ActiveMQDestination destination;
    private final ReadRequest request;
    private final @Nullable BooleanExpression selector;
    private final Set<String> noticed = new HashSet<>();
    private @Nullable JobReceiver receiver;

    JobInlet(
            Lease lease,
            WebConsole console,
            ActiveMQDestination destination,
            ReadRequest request,
            @Nullable BooleanExpression selector) {
        this.lease = lease;
        this.console = console;
        this.destination = destination;
        this.request = request;
        this.selector = selector;
    }

    JobBrowser jobs() throws JMSException {
        return new JobBrowser(lease, console, destination, selector, request.force(), this::noticeOnce);
    }

    private void noticeOnce(String notice) {
        if (noticed.add(notice)) {
            request.notices().accept(notice);
        }
    }

    JobRemover remover() throws JMSException {
        return new JobRemover(lease, console);
    }

    @Override
    public JmsReceiver receive() throws JMSException {
        receiver = new JobReceiver(lease, this, request);
        return receiver;
    }

    @Override
    public Optional<Browser> browse() throws JMSException {
        return Optional.of(jobs());
    }

    @Override
    public Attempts usualAttempts() {
        return Attempts.UNLIMITED;
    }

    @Override
    public OptionalLong depth(long enough) {
        return OptionalLong.empty();
    }

    @Override
    public OptionalLong waiting(Set<Object> held) throws JMSException {
        JobReceiver open = requireNonNull(receiver);
        if (open.hasMore()) {
            return OptionalLong.of(1);
        }
        // An assertion of absence must not pass over jobs that were left, or that only Jolokia would reveal.
        boolean unproven = request.span() == ReadRequest.Span.WATCH
                && (open.leftSome() || console.ask(lease, Optional::of).isEmpty());
        return unproven ? OptionalLong.empty() : OptionalLong.of(0);
    }

    @Override
    public OptionalLong consumers() {
        return OptionalLong.of(1);
    }
}
