package mqsh.cli.driver.jms.artemis;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.tls.Tls;
import mqsh.cli.driver.tls.TlsFiles;
import mqsh.cli.driver.url.BooleanParameters;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import org.apache.activemq.artemis.core.remoting.impl.netty.TransportConstants;
import org.apache.activemq.artemis.utils.PasswordMaskingUtil;
import org.jspecify.annotations.Nullable;

/** The parameters of an Artemis URL that concern TLS. Each is honoured or refused. */
final class ArtemisTls {
    /** Artemis's client applies these to the connection itself. */
    private static final List<String> FOR_THE_CONNECTOR = List.of("enabledProtocols", "enabledCipherSuites", "sniHost");

    private final Environment environment;
    private final TlsFiles files;
    private final Map<String, Object> connector = new HashMap<>();

    /** Parses the parameters, and removes them from the query. */
    ArtemisTls(Map<String, String> query, TlsFiles options, Environment environment) {
        this.environment = environment;
        if (!BooleanParameters.isOn("verifyHost", requireNonNullElse(query.remove("verifyHost"), "true"))) {
            throw Tls.alwaysVerifies("verifyHost=false");
        }
        if (BooleanParameters.isOn("trustAll", requireNonNullElse(query.remove("trustAll"), "false"))) {
            throw Tls.alwaysVerifies("trustAll=true");
        }
        for (String name : List.of("trustStoreType", "trustStoreProvider", "keyStoreType", "keyStoreProvider")) {
            String kind = query.remove(name);
            if (kind != null && !kind.matches("(?i)JKS|JCEKS|PKCS12|PEM|PEMCA|SUN|SunJSSE")) {
                throw new UsageException(
                        "mqsh reads PKCS #12, JKS and PEM files, and cannot honour " + name + "=" + kind);
            }
        }
        FOR_THE_CONNECTOR.forEach(name -> connector.compute(name, (unused, absent) -> query.remove(name)));
        files = options.over(new TlsFiles(
                file(query.remove("trustStorePath")),
                file(query.remove("keyStorePath")),
                null,
                unmasked(query.remove("trustStorePassword")),
                unmasked(query.remove("keyStorePassword"))));
    }

    private @Nullable Path file(@Nullable String path) {
        return path == null ? null : environment.resolve(Path.of(path.replaceFirst("^file:(//)?", "")));
    }

    /** Decodes a password that Artemis has masked as {@code ENC(…)}. */
    static @Nullable String unmasked(@Nullable String password) {
        try {
            return password == null ? null : PasswordMaskingUtil.resolveMask(password, null);
        } catch (Exception e) {
            throw new UsageException(
                    "cannot unmask an ENC(...) in the URL with Artemis's default codec. Give the password itself", e);
        }
    }

    boolean isAskedFor() {
        return !files.isEmpty() || !connector.isEmpty();
    }

    SSLContext context() {
        return Tls.context(files, environment);
    }

    Map<String, Object> connectorParameters() {
        Map<String, Object> all = new HashMap<>(connector);
        all.put(TransportConstants.SSL_ENABLED_PROP_NAME, true);
        all.put(TransportConstants.VERIFY_HOST_PROP_NAME, true);
        all.put(GivenSslContext.PARAMETER, context());
        return all;
    }
}
