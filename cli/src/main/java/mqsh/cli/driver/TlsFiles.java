package mqsh.cli.driver;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** PEM files: the authorities to trust instead of the system's, and the client's certificate chain and key. */
public record TlsFiles(
        @Nullable Path ca,
        @Nullable Path certificate,
        @Nullable Path key) {
    public static final TlsFiles NONE = new TlsFiles(null, null, null);

    public boolean isEmpty() {
        return ca == null && certificate == null && key == null;
    }

    /** These, with the gaps filled from {@code defaults}. */
    public TlsFiles over(TlsFiles defaults) {
        return new TlsFiles(
                ca != null ? ca : defaults.ca,
                certificate != null ? certificate : defaults.certificate,
                key != null ? key : defaults.key);
    }
}
