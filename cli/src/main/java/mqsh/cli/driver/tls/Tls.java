package mqsh.cli.driver.tls;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/** TLS for every driver. The certificate and the host name are always verified. */
public final class Tls {
    /** The runtime in the release archive has this property built in. */
    private static final String BUNDLED_JAVA = "mqsh.bundled";

    private static final String KEY_PASSWORD = "MQSH_KEY_PASSWORD";
    private static final String CA_PASSWORD = "MQSH_CA_PASSWORD";
    private static final String PROPERTIES = "javax.net.ssl.";
    private static final String UNPROTECTED = "in memory";
    private static final List<String> SYSTEM_BUNDLES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private Tls() {}

    /** Files that are not given are those of {@code javax.net.ssl.*}, as for any Java client. */
    public static SSLContext context(TlsFiles given, Environment environment) {
        TlsFiles files = given.over(new TlsFiles(
                store("trustStore", environment),
                store("keyStore", environment),
                null,
                System.getProperty(PROPERTIES + "trustStorePassword"),
                System.getProperty(PROPERTIES + "keyStorePassword")));
        if (files.certificate() == null && files.key() != null) {
            throw new UsageException("--key-file needs --cert-file");
        }
        try {
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(identities(files, environment), UNPROTECTED.toCharArray());
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(authorities(files, environment));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new UsageException("cannot set up TLS: " + Causes.reason(e), e);
        }
    }

    /** The refusal of a URL parameter that would turn verification off. */
    public static Failure alwaysVerifies(String parameter) {
        return new UsageException("mqsh always verifies the broker's certificate and its host name. Leave out "
                + parameter + ", name the authority with --ca-file, and use a host name that the certificate lists");
    }

    /** The store file that a system property names. NONE means a store that is not a file, which is left to Java. */
    private static @Nullable Path store(String property, Environment environment) {
        String file = System.getProperty(PROPERTIES + property, "");
        return file.isEmpty() || file.equals("NONE") ? null : environment.resolve(Path.of(file));
    }

    /** The system's CA bundle, when running on the bundled Java, whose own list is only as new as the release. */
    private static @Nullable Path systemAuthorities(Environment environment) {
        if (!Boolean.getBoolean(BUNDLED_JAVA)) {
            return null;
        }
        String named = environment.variables().getOrDefault("SSL_CERT_FILE", "");
        return named.isEmpty()
                ? SYSTEM_BUNDLES.stream()
                        .map(Path::of)
                        .filter(Files::isReadable)
                        .findFirst()
                        .orElse(null)
                : environment.resolve(Path.of(named));
    }

    /** The certificates to trust, or null for Java's default list. */
    private static @Nullable KeyStore authorities(TlsFiles files, Environment environment)
            throws GeneralSecurityException, IOException {
        Path file = files.ca() == null ? systemAuthorities(environment) : files.ca();
        if (file == null) {
            return null;
        }
        KeyStore store = emptyStore();
        KeyFile.Passwords passwords = passwords(files.caPassword(), environment, CA_PASSWORD, KEY_PASSWORD);
        for (Certificate authority : new KeyFile(file).authorities(passwords)) {
            store.setCertificateEntry(Integer.toString(store.size()), authority);
        }
        return store;
    }

    private static KeyStore identities(TlsFiles files, Environment environment)
            throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        if (files.certificate() != null) {
            KeyFile.Passwords passwords = passwords(files.keyPassword(), environment, KEY_PASSWORD);
            for (KeyStore.PrivateKeyEntry entry : new KeyFile(files.certificate()).identities(files.key(), passwords)) {
                store.setKeyEntry(
                        Integer.toString(store.size()),
                        entry.getPrivateKey(),
                        UNPROTECTED.toCharArray(),
                        entry.getCertificateChain());
            }
        }
        return store;
    }

    /** JKS, because PKCS #12 would spend ten thousand rounds on a key that never leaves memory. */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    /** The passwords to try. If the user gave none, those are the empty one and the JDK's default. */
    private static KeyFile.Passwords passwords(@Nullable String given, Environment environment, String... variables) {
        Stream<String> usual =
                given == null && environment.setting(variables[0]) == null ? Stream.of("", "changeit") : Stream.of();
        List<String> candidates = Stream.of(
                        Stream.ofNullable(given), Stream.of(variables).map(environment::setting), usual)
                .flatMap(some -> some)
                .filter(Objects::nonNull)
                .toList();
        return new KeyFile.Passwords(candidates, variables[0]);
    }

    /** Performs the TLS handshake on a connected socket, and verifies the host name. */
    public static Socket secure(Socket plain, String host, SSLContext context) throws IOException {
        SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(plain, host, plain.getPort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }
}
