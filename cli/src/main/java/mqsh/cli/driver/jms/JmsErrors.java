package mqsh.cli.driver.jms;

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
import mqsh.cli.driver.Unreachable;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** Turns a client's exceptions into failures with an exit code. */
final class JmsErrors {
    private static final int MAX_CAUSES = 16;

    private JmsErrors() {}

    static Failure connecting(Vendor vendor, Exception thrown) {
        for (Throwable cause : causes(thrown)) {
            if (cause instanceof JMSSecurityException || cause instanceof SecurityException) {
                String user = vendor.url().user();
                return new Failure(
                        ExitCode.REFUSED,
                        vendor.name() + " refused "
                                + (user == null ? "to connect without a login" : "the login of '" + user + "'")
                                + ". Check the user and password in the URL",
                        thrown);
            }
            if (cause instanceof InvalidClientIDException) {
                return new Failure(
                        ExitCode.REFUSED,
                        "the client id is in use on " + vendor.name()
                                + ". Stop its user, or choose another --client-id",
                        thrown);
            }
            if (cause instanceof NoClassDefFoundError) {
                return new Failure(
                        ExitCode.USAGE,
                        "the client library needs the class " + cause.getMessage()
                                + ". Add the jar that has it with --jar",
                        thrown);
            }
        }
        return known(vendor, thrown)
                .orElseGet(() -> Unreachable.because(
                        vendor.name(),
                        thrown instanceof TimeoutException
                                ? thrown
                                : vendor.redial().orElse(thrown)));
    }

    /** @param reported what the connection's exception listener has heard */
    static Failure explain(Vendor vendor, Exception thrown, @Nullable Exception reported) {
        return known(vendor, thrown).orElseGet(() -> {
            if (reported != null && !(thrown instanceof TransactionRolledBackException)) {
                return lost(vendor, reported);
            }
            // A client closes its consumers and producers before it reports why.
            return thrown instanceof jakarta.jms.IllegalStateException
                            || causes(thrown).stream().anyMatch(IOException.class::isInstance)
                    ? lost(vendor, thrown)
                    : refusal(ExitCode.REFUSED, vendor, thrown);
        });
    }

    /** Whether a failed commit is known to have stored nothing. */
    static boolean isVerdict(Vendor vendor, Exception thrown) {
        return causes(thrown).stream()
                .anyMatch(cause -> cause instanceof TransactionRolledBackException
                        || cause instanceof JMSSecurityException
                        || cause instanceof jakarta.jms.ResourceAllocationException
                        || cause instanceof InvalidDestinationException
                        || vendor.isRollback(cause));
    }

    static Failure lost(Vendor vendor, Exception cause) {
        return new Failure(
                ExitCode.UNREACHABLE, "lost the connection to " + vendor.name() + ": " + Failure.reason(cause), cause);
    }

    private static Optional<Failure> known(Vendor vendor, Exception thrown) {
        List<Throwable> causes = causes(thrown);
        return causes.stream()
                .flatMap(
                        cause -> cause instanceof Failure failure ? Stream.of(failure) : vendor.explain(cause).stream())
                .findFirst()
                .or(() -> causes.stream()
                        .flatMap(cause -> standard(vendor, cause).stream())
                        .findFirst());
    }

    private static Optional<Failure> standard(Vendor vendor, Throwable cause) {
        if (cause instanceof InvalidSelectorException) {
            return Optional.of(new Failure(
                    ExitCode.USAGE,
                    "--selector is no JMS selector (" + firstLine(cause)
                            + "). Write one like \"region = 'eu' AND price > 1.5\"",
                    cause));
        }
        if (cause instanceof InvalidDestinationException) {
            return Optional.of(refusal(ExitCode.NOT_FOUND, vendor, cause));
        }
        return cause instanceof JMSSecurityException
                ? Optional.of(refusal(ExitCode.REFUSED, vendor, cause))
                : Optional.empty();
    }

    private static Failure refusal(ExitCode code, Vendor vendor, Throwable cause) {
        return new Failure(code, vendor.name() + " refused: " + firstLine(cause), cause);
    }

    private static String firstLine(Throwable thrown) {
        return Words.withoutPasswords(Failure.reason(thrown).lines().findFirst().orElse(""));
    }

    /** JMS has its own link to a cause, beside Java's. */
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
