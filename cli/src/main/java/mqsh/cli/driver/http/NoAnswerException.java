package mqsh.cli.driver.http;

import java.io.IOException;

/** A request that got no whole answer. The cause says why. */
public final class NoAnswerException extends Exception {
    private static final long serialVersionUID = 1;

    private final boolean sent;

    NoAnswerException(boolean sent, IOException cause) {
        super(cause);
        this.sent = sent;
    }

    /** False if no connection could be made, so that the server has surely done nothing. */
    public boolean mayHaveArrived() {
        return sent;
    }
}
