package mqsh.cli.driver.jms.ibm;

import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;

/** IBM MQ's common reason codes in plain words. */
final class IbmReasonCodes {
    /** @param name IBM's, without MQRC_ */
    record Reason(int code, String name, Failure.Kind kind, String words) {}

    static final int UNKNOWN_OBJECT_NAME = 2085;

    static final List<Reason> KNOWN = List.of(
            new Reason(
                    2009,
                    "CONNECTION_BROKEN",
                    UnreachableException::new,
                    "the connection was broken. Check that the port is a queue manager's listener, and see its error log"),
            new Reason(
                    2016, "GET_INHIBITED", RefusedException::new, "the queue is closed to readers, by GET(DISABLED)"),
            new Reason(
                    2024,
                    "SYNCPOINT_LIMIT_REACHED",
                    RefusedException::new,
                    "a transaction may not hold so many messages. Raise MAXUMSGS to 1000 or more"),
            new Reason(
                    2030, "MSG_TOO_BIG_FOR_Q", RefusedException::new, "the message is longer than the queue's MAXMSGL"),
            new Reason(
                    2031,
                    "MSG_TOO_BIG_FOR_Q_MGR",
                    RefusedException::new,
                    "the message is longer than the queue manager's MAXMSGL"),
            new Reason(
                    2035,
                    "NOT_AUTHORIZED",
                    RefusedException::new,
                    "not authorised. Check the user and password, the channel's CHLAUTH rules, and the user's rights to the queue"),
            new Reason(2042, "OBJECT_IN_USE", RefusedException::new, "another program has the queue open"),
            new Reason(
                    2048,
                    "PERSISTENT_NOT_ALLOWED",
                    RefusedException::new,
                    "a temporary queue takes no persistent message. Add --transient"),
            new Reason(
                    2051, "PUT_INHIBITED", RefusedException::new, "the queue is closed to senders, by PUT(DISABLED)"),
            new Reason(2053, "Q_FULL", RefusedException::new, "the queue is full. Make room, or raise its MAXDEPTH"),
            new Reason(
                    2058,
                    "Q_MGR_NAME_ERROR",
                    UnreachableException::new,
                    "the queue manager there has another name. Check its spelling and letter case"),
            new Reason(
                    2059,
                    "Q_MGR_NOT_AVAILABLE",
                    UnreachableException::new,
                    "the queue manager is not running, or is a standby"),
            new Reason(
                    UNKNOWN_OBJECT_NAME,
                    "UNKNOWN_OBJECT_NAME",
                    NotFoundException::new,
                    "there is no such queue. Names are case-sensitive, and usually in capitals"),
            new Reason(2161, "Q_MGR_QUIESCING", UnreachableException::new, "the queue manager is shutting down"),
            new Reason(2162, "Q_MGR_STOPPING", UnreachableException::new, "the queue manager is shutting down"),
            new Reason(2202, "CONNECTION_QUIESCING", UnreachableException::new, "the channel is being stopped"),
            new Reason(2203, "CONNECTION_STOPPING", UnreachableException::new, "the channel is being stopped"),
            new Reason(
                    2393,
                    "SSL_INITIALIZATION_ERROR",
                    UnreachableException::new,
                    "TLS could not be set up. Check that cipher= matches the channel's SSLCIPH"),
            new Reason(
                    2397,
                    "JSSE_ERROR",
                    UnreachableException::new,
                    "TLS failed. Check --ca-file and cipher=; for a certificate that does not list the host, name its subject with peer="),
            new Reason(
                    2398,
                    "SSL_PEER_NAME_MISMATCH",
                    UnreachableException::new,
                    "the certificate's subject is not the one in peer="),
            new Reason(
                    2400,
                    "UNSUPPORTED_CIPHER_SUITE",
                    UsageException::new,
                    "Java knows no such cipher suite. Write its Java name, or *TLS12ORHIGHER"),
            new Reason(
                    2537,
                    "CHANNEL_NOT_AVAILABLE",
                    UnreachableException::new,
                    "the channel is stopped, or has all the connections that it may"),
            new Reason(
                    2538,
                    "HOST_NOT_AVAILABLE",
                    UnreachableException::new,
                    "nothing answers there. Check the host and port, and that the listener is running"),
            new Reason(
                    2540,
                    "UNKNOWN_CHANNEL_NAME",
                    UnreachableException::new,
                    "there is no such channel. Check channel= and its letter case"));

    private IbmReasonCodes() {}

    /** The reason code of an MQException or a JmqiException. */
    static Optional<Integer> of(Throwable cause) {
        try {
            return cause.getClass().getName().startsWith("com.ibm.")
                            && cause.getClass().getMethod("getReason").invoke(cause) instanceof Integer code
                    ? Optional.of(code)
                    : Optional.empty();
        } catch (ReflectiveOperationException hasNone) {
            return Optional.empty();
        }
    }

    static Failure failure(String broker, int code, @Nullable Throwable cause) {
        for (Reason reason : KNOWN) {
            if (reason.code() == code) {
                return reason.kind()
                        .create(
                                broker + ": " + reason.words() + " (" + code + " MQRC_" + reason.name()
                                        + tlsDetail(cause) + ")",
                                cause);
            }
        }
        return new RefusedException(
                broker + " refused with the reason code " + code + ", which `mqrc " + code + "` explains", cause);
    }

    private static String tlsDetail(@Nullable Throwable thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLException) {
                return ": " + Causes.reason(cause);
            }
        }
        return "";
    }
}
