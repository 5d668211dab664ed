package mqsh.server.http;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What a broker's HTTP listeners were started with.
 *
 * @param host the name or address to listen on, as it was given
 * @param certificates the PEM files of the TLS listeners
 * @param notices hears what an operator should know
 */
public record HttpSettings(String host, Set<Origin> allowedOrigins, List<Path> certificates, Consumer<String> notices) {
    public HttpSettings {
        allowedOrigins = Set.copyOf(allowedOrigins);
    }
}
