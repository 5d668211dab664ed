package mqsh.cli.error;

/** Certificates were given for a URL that does not use TLS, so the login would go out unencrypted. */
public final class UnusedTlsException extends UsageException {
    private static final long serialVersionUID = 1;

    /** @param secureForm how to write the URL with TLS, such as {@code amqps://} */
    public UnusedTlsException(Object url, String secureForm) {
        super("certificates were given, but " + url + " does not use TLS. Write " + secureForm);
    }
}
