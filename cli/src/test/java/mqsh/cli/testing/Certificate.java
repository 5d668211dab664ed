package mqsh.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A self-signed certificate for 127.0.0.1 and for no host name, made once by the JDK's keytool.
 *
 * @param pem for {@code --ca-file}
 */
public record Certificate(Path keyStore, Path pem) {
    public static final String PASSWORD = "changeit";

    private static Certificate shared;

    public static synchronized Certificate shared() throws Exception {
        if (shared == null) {
            Path folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "tls");
            Certificate made = new Certificate(folder.resolve("server.p12"), folder.resolve("server.pem"));
            Process keytool = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "keytool")
                                    .toString(),
                            "-genkeypair",
                            "-keyalg",
                            "EC",
                            "-alias",
                            "server",
                            "-dname",
                            "CN=QM1",
                            "-ext",
                            "san=ip:127.0.0.1",
                            "-keystore",
                            made.keyStore().toString(),
                            "-storepass",
                            PASSWORD)
                    .start();
            assertThat(keytool.waitFor()).isZero();
            Files.writeString(
                    made.pem(),
                    "-----BEGIN CERTIFICATE-----\n"
                            + Base64.getMimeEncoder()
                                    .encodeToString(
                                            made.load().getCertificate("server").getEncoded())
                            + "\n-----END CERTIFICATE-----\n");
            shared = made;
        }
        return shared;
    }

    private KeyStore load() throws Exception {
        return KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
    }

    public SSLContext serverContext() throws Exception {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(load(), PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
