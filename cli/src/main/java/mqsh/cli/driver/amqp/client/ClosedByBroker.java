package mqsh.cli.driver.amqp.client;

import java.io.IOException;
import mqsh.model.FieldReader;

/** The broker closed a channel or the connection, and said why. */
public final class ClosedByBroker extends IOException {
    public static final int CONTENT_TOO_LARGE = 311;
    public static final int CONNECTION_FORCED = 320;
    public static final int ACCESS_REFUSED = 403;
    public static final int NOT_FOUND = 404;
    public static final int RESOURCE_LOCKED = 405;
    public static final int PRECONDITION_FAILED = 406;
    public static final int COMMAND_INVALID = 503;
    public static final int NOT_ALLOWED = 530;
    public static final int NOT_IMPLEMENTED = 540;

    private static final long serialVersionUID = 1;

    private final int code;
    private final String text;

    /** @param close the arguments of a {@code channel.close} or a {@code connection.close} */
    ClosedByBroker(FieldReader close) {
        this.code = close.uint16();
        this.text = close.lenientShortString();
    }

    public int code() {
        return code;
    }

    @Override
    public String getMessage() {
        return text;
    }
}
