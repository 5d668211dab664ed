package mqsh.server.stomp;

import java.util.List;

/** What a subscription to a path would hear: the keys of an exchange or, with the default exchange, one queue. */
public record Listened(String exchange, List<String> keys) {
    public static Listened of(String path, Prefixes prefixes, String user, String sessionId) {
        SpringPaths spring = new SpringPaths(prefixes, user, sessionId);
        StompAddress from = spring.address(path);
        return new Listened(
                from.exchange(), from.kind() == StompAddress.Kind.USER ? spring.keysOf(path) : List.of(from.key()));
    }

    public boolean isQueue() {
        return exchange.isEmpty();
    }
}
