package mqsh.cli.driver.tls;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The authorities to trust instead of the system's, and the client's certificate chain and key. The first two may be
 * stores. A password is here only if it came with its file, as in a URL.
 */
public record TlsFiles(
        @Nullable Path ca,
        @Nullable Path certificate,
        @Nullable Path key,
        @Nullable String caPassword,
        @Nullable String keyPassword) {
    public static final TlsFiles NONE = new TlsFiles(null, null, null);

    public TlsFiles(@Nullable Path ca, @Nullable Path certificate, @Nullable Path key) {
        this(ca, certificate, key, null, null);
    }

    public boolean isEmpty() {
        return ca == null && certificate == null && key == null;
    }

    /** These, with the gaps filled from {@code defaults}. */
    public TlsFiles over(TlsFiles defaults) {
        return new TlsFiles(
                ca != null ? ca : defaults.ca,
                certificate != null ? certificate : defaults.certificate,
                key != null ? key : defaults.key,
                ca != null && defaults.ca != null ? caPassword : either(caPassword, defaults.caPassword),
                certificate != null && defaults.certificate != null
                        ? keyPassword
                        : either(keyPassword, defaults.keyPassword));
    }

    private static @Nullable String either(@Nullable String first, @Nullable String second) {
        return first != null ? first : second;
    }

    /** Without the passwords. */
    @Override
    public String toString() {
        return "TlsFiles[ca=" + ca + ", certificate=" + certificate + ", key=" + key + "]";
    }
}
