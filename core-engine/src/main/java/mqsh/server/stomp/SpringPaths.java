package mqsh.server.stomp;

import java.util.List;
import mqsh.stomp.Paths;

/** Spring's conventions, for one connection. As in Spring, its session id serves as a second user name. */
record SpringPaths(Prefixes prefixes, String user, String sessionId) {

    StompAddress address(String path) {
        return StompAddress.parse(path, prefixes);
    }

    /** The user destination under which this connection alone is reached. */
    String sender() {
        return prefixes.user() + sessionId;
    }

    /** {@code /user/queue/x}, as others must write it to reach this connection alone. */
    String forConnection(String userPath) {
        return named(sessionId, userPath);
    }

    /** The routing keys that a subscription to {@code /user/queue/x} is bound with. */
    List<String> keysOf(String userPath) {
        return List.of(named(Paths.escape(user), userPath), forConnection(userPath));
    }

    /** {@code /topic/x} for {@code /app/x}. */
    String defaultReplyTo(String applicationPath) {
        return Paths.TOPIC + applicationPath.substring(prefixes.application().length());
    }

    private String named(String name, String userPath) {
        return prefixes.user() + name + "/" + userPath.substring(prefixes.user().length());
    }
}
