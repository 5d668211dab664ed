package mqsh.cli.driver.jms.connection;

import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.TransactionRolledBackException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Causes;
import mqsh.cli.error.ConnectionLostException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.LoginRefusedException;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** Turns the exceptions of a JMS client into mqsh's errors. */
public final class JmsErrors {
    private static final int MAX_CAUSES = 16;

    private JmsErrors() {}

    static Failure connecting(Connector connector, Exception thrown) {
        for (Throwable cause : causes(thrown)) {
            if (cause instanceof JMSSecurityException || cause instanceof SecurityException) {
                String user = connector.url().user();
                return new LoginRefusedException(connector.name(), user, thrown);
            }
            if (cause instanceof InvalidClientIDException) {
                return new RefusedException(
                        "the client id is in use on " + connector.name()
                                + ". Stop its user, or choose another --client-id",
                        thrown);
            }
            if (cause instanceof NoClassDefFoundError) {
                return new UsageException(
                        "the client library needs the class " + cause.getMessage()
                                + ". Add the jar that has it with --jar",
                        thrown);
            }
        }
        return known(connector, thrown)
                .orElseGet(() -> new CannotConnectException(
                        connector.name(),
                        thrown instanceof TimeoutException
                                ? thrown
                                : connector.probe().orElse(thrown)));
    }

    /** @param reported what the connection's exception listener has heard */
    static Failure explain(Connector connector, Exception thrown, @Nullable Exception reported) {
        return known(connector, thrown).orElseGet(() -> {
            if (reported != null
                    && causes(thrown).stream().noneMatch(TransactionRolledBackException.class::isInstance)) {
                return reported instanceof Failure worded ? worded : lost(connector, reported);
            }
            // A client closes its consumers and producers before it reports a lost connection, so these errors mean
            // one.
            return thrown instanceof jakarta.jms.IllegalStateException
                            || causes(thrown).stream().anyMatch(IOException.class::isInstance)
                    ? lost(connector, thrown)
                    : refusal(RefusedException::new, connector, thrown);
        });
    }

    /** Whether a failed commit is known to have stored nothing. */
    public static boolean provesRollback(Connector connector, Exception thrown) {
        return causes(thrown).stream()
                .anyMatch(cause -> cause instanceof TransactionRolledBackException
                        || cause instanceof JMSSecurityException
                        || cause instanceof jakarta.jms.ResourceAllocationException
                        || cause instanceof InvalidDestinationException
                        || connector.isRollback(cause));
    }

    static Failure lost(Connector connector, Exception cause) {
        return new ConnectionLostException(connector.name(), cause);
    }

    private static Optional<Failure> known(Connector connector, Exception thrown) {
        List<Throwable> causes = causes(thrown);
        return causes.stream()
                .flatMap(cause ->
                        cause instanceof Failure failure ? Stream.of(failure) : connector.explain(cause).stream())
                .findFirst()
                .or(() -> causes.stream()
                        .flatMap(cause -> standard(connector, cause).stream())
                        .findFirst());
    }

    private static Optional<Failure> standard(Connector connector, Throwable cause) {
        if (cause instanceof InvalidSelectorException) {
            return Optional.of(new UsageException(
                    "--selector is no JMS selector (" + firstLine(cause)
                            + "). Write one like \"region = 'eu' AND price > 1.5\"",
                    cause));
        }
        if (cause instanceof InvalidDestinationException) {
            return Optional.of(refusal(NotFoundException::new, connector, cause));
        }
        return cause instanceof JMSSecurityException
                ? Optional.of(refusal(RefusedException::new, connector, cause))
                : Optional.empty();
    }

    private static Failure refusal(Failure.Kind kind, Connector connector, Throwable cause) {
        return kind.create(connector.name() + " refused: " + firstLine(cause), cause);
    }

    private static String firstLine(Throwable thrown) {
        return Words.withoutPasswords(Causes.reason(thrown).lines().findFirst().orElse(""));
    }

    /** The chain of causes, including JMS's linked exceptions. */
    private static List<Throwable> causes(Throwable thrown) {
        List<Throwable> causes = new ArrayList<>();
        for (Throwable cause = thrown; cause != null && causes.size() < MAX_CAUSES; ) {
            causes.add(cause);
            cause = cause.getCause() == null && cause instanceof JMSException jms
                    ? jms.getLinkedException()
                    : cause.getCause();
        }
        return causes;
    }
}
