package mqsh.server;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLException;
import mqsh.model.PublicApi;
import org.jspecify.annotations.Nullable;

/**
 * The PEM files of a TLS listener.
 *
 * @param certificate the server's certificate, then its chain
 * @param key its PKCS #8 private key
 * @param clientCa if set, clients must show a certificate that this authority signed
 */
@PublicApi
public record ListenerTls(
        Path certificate, Path key, @Nullable Path clientCa) {

    List<Path> certificates() {
        return clientCa == null ? List.of(certificate) : List.of(certificate, clientCa);
    }

    SslContext load() {
        try {
            SslContextBuilder tls = SslContextBuilder.forServer(certificate.toFile(), key.toFile());
            if (clientCa != null) {
                tls.trustManager(clientCa.toFile()).clientAuth(ClientAuth.REQUIRE);
            }
            return tls.build();
        } catch (SSLException | IllegalArgumentException e) {
            throw new StartException("cannot set up TLS: " + e.getMessage(), e);
        }
    }
}
