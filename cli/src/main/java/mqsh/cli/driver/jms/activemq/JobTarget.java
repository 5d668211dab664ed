package mqsh.cli.driver.jms.activemq;

import static java.util.Objects.requireNonNull;

import jakarta.jms.JMSException;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.vendor.Browser;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import org.apache.activemq.command.ActiveMQDestination;
import org.apache.activemq.filter.BooleanExpression;
import org.jspecify.annotations.Nullable;

/** The scheduled messages of an ActiveMQ queue or topic. Reading them uses no delivery attempt. */
final class JobTarget implements JmsReadTarget {
    private final Lease lease;
    private final JolokiaAccess jolokia;
    private final ActiveMQDestination destination;
    private final ReadRequest request;
    private final @Nullable BooleanExpression selector;
    private final Set<String> noticed = new HashSet<>();
    private @Nullable JobReceiver receiver;

    JobTarget(
            Lease lease,
            JolokiaAccess jolokia,
            ActiveMQDestination destination,
            ReadRequest request,
            @Nullable BooleanExpression selector) {
        this.lease = lease;
        this.jolokia = jolokia;
        this.destination = destination;
        this.request = request;
        this.selector = selector;
    }

    JobBrowser jobs() throws JMSException {
        return new JobBrowser(lease, jolokia, destination, selector, request.force(), this::noticeOnce);
    }

    private void noticeOnce(String notice) {
        if (noticed.add(notice)) {
            request.notices().accept(notice);
        }
    }

    JobRemover remover() throws JMSException {
        return new JobRemover(lease, jolokia);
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
    public AllowedAttempts usualAttempts() {
        return AllowedAttempts.UNLIMITED;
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
                && (open.leftSome() || jolokia.ask(lease, Optional::of).isEmpty());
        return unproven ? OptionalLong.empty() : OptionalLong.of(0);
    }

    @Override
    public OptionalLong consumers() {
        return OptionalLong.of(1);
    }
}
