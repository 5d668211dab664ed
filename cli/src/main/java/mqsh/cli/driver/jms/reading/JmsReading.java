package mqsh.cli.driver.jms.reading;

import jakarta.jms.JMSSecurityException;
import jakarta.jms.Session;
import java.util.Optional;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.SelectorText;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.mapping.FromJms;
import mqsh.cli.driver.jms.vendor.Browser;
import mqsh.cli.driver.jms.vendor.Destinations;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.Vendor;
import mqsh.cli.driver.safety.LimitProximity;
import mqsh.cli.driver.safety.ReadSafety;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.NoExchangesException;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;

/** Chooses and opens the source for what a command wants to read. */
public record JmsReading(Broker broker, Vendor vendor, ConnectionPool pool) implements Reading {
    @Override
    public Source read(ReadRequest request) {
        return read(request, SelectorText.given(request));
    }

    Source read(ReadRequest request, @Nullable String selector) {
        if (request.from() instanceof Destination.Exchange) {
            throw new NoExchangesException(vendor.name());
        }
        String forBroker = selector == null ? null : JmsSelectors.withCarriedId(selector);
        if (request.options().has(DriverOption.SCHEDULED)) {
            return scheduled(request, forBroker);
        }
        Destinations.Subscription durable = DurableRules.wanted(this, request, selector);
        if (durable != null) {
            // Connect without the client id where that is possible, because the application may be using it.
            boolean anonymous = vendor.destinations().subscriptionsAreQueues()
                    && (durable.exists() || request.span() == ReadRequest.Span.BACKLOG);
            return pool.open(
                    anonymous ? null : durable.id().clientId(),
                    lease -> source(lease, request, vendor.destinations().toRead(lease, request, durable)));
        }
        return pool.open(null, lease -> {
            if (request.from().holdsMessages()) {
                return source(lease, request, vendor.destinations().toRead(lease, request, forBroker));
            }
            Session session = lease.newSession(Session.AUTO_ACKNOWLEDGE);
            return new ListenerSource(
                    lease,
                    vendor.fromJms(request),
                    session.createConsumer(
                            vendor.dialect().topic(session, request.from().name()), forBroker));
        });
    }

    private Source scheduled(ReadRequest request, @Nullable String selector) {
        if (request.span() == ReadRequest.Span.LISTEN) {
            throw new UsageException(
                    "--scheduled is for what a broker holds, and not for listening. Use peek, dump, move or receive");
        }
        Destinations.Subscription durable = DurableRules.wanted(this, request, null);
        return pool.open(
                null,
                lease -> source(
                        lease, request, vendor.destinations().scheduling().toRead(lease, request, durable, selector)));
    }

    private Source source(Lease lease, ReadRequest request, JmsReadTarget target) throws Exception {
        FromJms mapping = vendor.fromJms(request);
        Optional<Browser> browser = request.mode().takes() ? Optional.empty() : target.browse();
        if (browser.isPresent()) {
            return new BrowserSource(lease, mapping, browser.get());
        }
        if (request.mode() != ReadRequest.Mode.TAKE && !target.acknowledgesEach()) {
            throw broker.cannot(
                    request.mode().takes()
                            ? "take some messages and leave those before them. Use --selector in place of --where"
                            : "show a subscription's messages and leave them. Take them with receive or dump --take");
        }
        AttemptLookup attempts = new AttemptLookup(lease, target);
        ReadSafety.require(
                request,
                new SourceFacts(
                        request.mode().requeues() ? attempts.get() : target.usualAttempts(), target.hazards(), ""));
        // Check the first message's delivery count before taking it. Otherwise every run that is killed just after
        // taking it would use up another delivery attempt.
        jakarta.jms.Message head = request.force() ? null : headOf(target);
        if (head != null) {
            if (!target.acknowledgesEach()) {
                mapping.delivery(head, 0);
            }
            UsedAttempts usedAttempts = attempts.usedAttemptsOf(head);
            if (usedAttempts.failures() > 0) {
                LimitProximity.requireAttemptsLeft(usedAttempts, attempts.get(), request);
            }
        }
        return new ConsumerSource(lease, request, target, mapping, attempts);
    }

    private static jakarta.jms.@Nullable Message headOf(JmsReadTarget target) throws Exception {
        try {
            return target.head();
        } catch (JMSSecurityException mayNotBrowse) {
            return null;
        }
    }
}
