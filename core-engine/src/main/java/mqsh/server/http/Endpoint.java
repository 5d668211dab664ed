package mqsh.server.http;

/** Serves the requests below one path, once the guard has let them in. Each endpoint checks logins itself. */
public interface Endpoint {
    int SMALL_BODY_BYTES = 1 << 20;

    /** Answers through {@link HttpCall#respond}, now or later. */
    void serve(HttpCall call);

    /** Asked before the body is read. Allow a large one only after a login. */
    default int maxBodyBytes(HttpCall call) {
        return SMALL_BODY_BYTES;
    }
}
