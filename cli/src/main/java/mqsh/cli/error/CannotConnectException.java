package mqsh.cli.error;

import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** A connection could not be made. */
public final class CannotConnectException extends UnreachableException {
    private static final long serialVersionUID = 1;

    /** Works out the reason and the advice from the network's exception. */
    public CannotConnectException(String broker, Throwable cause) {
        this(broker, explain(cause), cause);
    }

    public CannotConnectException(String broker, String reason, @Nullable Throwable cause) {
        super("cannot reach " + broker + ": " + reason, cause);
    }

    private static String explain(Throwable thrown) {
        String reason = Causes.reason(thrown);
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof UnknownHostException || cause.getCause() instanceof UnresolvedAddressException) {
                return "the host name is unknown. Check its spelling";
            }
            if (cause instanceof ConnectException) {
                // The JDK's HTTP client gives no reason for a refused connection.
                return (cause.getMessage() == null ? "connection refused" : reason.toLowerCase(Locale.ROOT))
                        + ". Check the host and port, and that the broker is running";
            }
            if (cause instanceof SocketTimeoutException
                    || cause instanceof HttpTimeoutException
                    || cause instanceof TimeoutException) {
                return "no answer in time. Check the host, the firewall and that the port is for this protocol, or raise --connect-timeout";
            }
            if (cause instanceof SSLException) {
                return "TLS failed (" + reason + "). " + tlsAdvice(reason);
            }
        }
        return reason.startsWith("Connection reset") || reason.startsWith("Broken pipe")
                ? "it hung up (" + reason
                        + "). Check that the broker has started, that the port is for this protocol, and whether it uses TLS"
                : reason;
    }

    private static String tlsAdvice(String reason) {
        if (reason.contains("certification path") || reason.contains("trust anchors") || reason.contains("Signature")) {
            return "The broker's certificate is not trusted: name its authority with --ca-file";
        }
        if (reason.contains("subject alternative") || reason.contains("No name matching")) {
            return "Use a host name that the broker's certificate lists";
        }
        return reason.contains("alert")
                ? "The broker may want a client certificate that it trusts: --cert-file and --key-file"
                : "Check that this port speaks TLS";
    }
}
