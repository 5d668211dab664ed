package mqsh.cli.driver;

import static java.util.Objects.requireNonNullElse;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import mqsh.cli.support.Environment;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;

/** TLS for every driver. The certificate and the host name are always verified. */
public final class Tls {
    private static final String KEY_PASSWORD = "MQSH_KEY_PASSWORD";

    private Tls() {}

    public static SSLContext context(TlsFiles files, Environment environment) {
        SslContextBuilder builder = SslContextBuilder.forClient().sslProvider(SslProvider.JDK);
        if (files.ca() != null) {
            try {
                builder.trustManager(read(files.ca()));
            } catch (IllegalArgumentException e) {
                throw new Failure(ExitCode.USAGE, files.ca() + " holds no PEM certificate. Check --ca-file", e);
            }
        }
        if (files.certificate() != null) {
            Path key = requireNonNullElse(files.key(), files.certificate());
            try {
                builder.keyManager(read(files.certificate()), read(key), environment.setting(KEY_PASSWORD));
            } catch (IllegalArgumentException e) {
                throw new Failure(
                        ExitCode.USAGE,
                        "cannot use the certificate " + files.certificate() + " with the key " + key
                                + ". Both must be PEM, and the key PKCS #8 (convert it: openssl pkcs8 -topk8 -nocrypt -in KEY). An encrypted key needs "
                                + KEY_PASSWORD,
                        e);
            }
        } else if (files.key() != null) {
            throw Failure.usage("--key-file needs --cert-file");
        }
        try {
            return ((JdkSslContext) builder.build()).context();
        } catch (SSLException e) {
            throw new Failure(ExitCode.USAGE, "cannot set up TLS: " + Failure.reason(e), e);
        }
    }

    /** Shakes hands over a connected socket. */
    public static Socket secure(Socket plain, String host, SSLContext context) throws IOException {
        SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(plain, host, plain.getPort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    private static InputStream read(Path file) {
        try {
            return new ByteArrayInputStream(Files.readAllBytes(file));
        } catch (IOException e) {
            throw Failure.unreadable(file, e);
        }
    }
}
