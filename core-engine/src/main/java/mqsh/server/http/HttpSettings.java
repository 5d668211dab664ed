package mqsh.server.http;

import java.util.Set;
import java.util.function.Consumer;

/**
 * What a broker's HTTP listeners were started with.
 *
 * @param host the name or address to listen on, as it was given
 * @param notices hears what an operator should know
 */
public record HttpSettings(String host, Set<Origin> allowedOrigins, Consumer<String> notices) {
    public HttpSettings {
        allowedOrigins = Set.copyOf(allowedOrigins);
    }
}
