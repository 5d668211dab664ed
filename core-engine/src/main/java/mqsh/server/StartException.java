package mqsh.server;

import mqsh.model.PublicApi;
import org.jspecify.annotations.Nullable;

/** The broker cannot start. The message says why, and is fit to show to a user. */
@PublicApi
public final class StartException extends RuntimeException {
    StartException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
