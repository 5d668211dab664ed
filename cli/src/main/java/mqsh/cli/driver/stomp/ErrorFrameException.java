package mqsh.cli.driver.stomp;

import mqsh.cli.error.RefusedException;

/** The server refused a frame with an ERROR. */
final class ErrorFrameException extends RefusedException {
    private static final long serialVersionUID = 1;

    /** In the server's own words. */
    final String reason;

    ErrorFrameException(String message, String reason) {
        super(message);
        this.reason = reason;
    }
}
