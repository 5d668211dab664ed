package mqsh.server.http;

/**
 * Serves the requests below one path, after {@link OriginGuard} has admitted them. Each endpoint checks logins itself.
 */
public interface Endpoint {
    int SMALL_BODY_BYTES = 1 << 20;

    /** Answers through {@link HttpCall#respond}, now or later. */
    void serve(HttpCall call);

    /** Called before the body is read. Only a user who has logged in should be allowed a large body. */
    default int maxBodyBytes(HttpCall call) {
        return SMALL_BODY_BYTES;
    }
}
