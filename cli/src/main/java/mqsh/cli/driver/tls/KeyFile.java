package mqsh.cli.driver.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreadableFileException;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;

/** A file of certificates or keys. Its content gives its format, whatever its name. Any fault is a usage error. */
public final class KeyFile {
    private static final int MAX_BYTES = 16 * 1024 * 1024;
    private static final int JCEKS_FIRST_BYTE = 0xCE;

    private final Path path;
    private final byte[] bytes;
    private final List<PemBlock> blocks;

    /**
     * The passwords that may open a file.
     *
     * @param source where the user puts the right one
     */
    public record Passwords(List<String> candidates, String source) {}

    public KeyFile(Path path) {
        this.path = path;
        try (InputStream in = Files.newInputStream(path)) {
            bytes = in.readNBytes(MAX_BYTES);
            blocks = PemBlock.allIn(bytes);
        } catch (IOException e) {
            throw new UnreadableFileException(path, e);
        }
    }

    public List<Certificate> authorities(Passwords passwords) throws GeneralSecurityException {
        List<Certificate> found = new ArrayList<>(certificates());
        if (found.isEmpty() && blocks.isEmpty()) {
            KeyStore store = store(passwords);
            for (String alias : Collections.list(store.aliases())) {
                Optional.ofNullable(store.getCertificate(alias)).ifPresent(found::add);
            }
        }
        if (found.isEmpty()) {
            throw new UsageException(
                    path + " holds no certificate that Java can trust. Check --ca-file, or give the authority as PEM");
        }
        return found;
    }

    /** Each key with its chain. For a bare certificate the key is in {@code keyFile}, or else in the same file. */
    public List<KeyStore.PrivateKeyEntry> identities(@Nullable Path keyFile, Passwords passwords)
            throws GeneralSecurityException {
        List<Certificate> chain = certificates();
        if (!chain.isEmpty()) {
            PrivateKey key = (keyFile == null ? this : new KeyFile(keyFile))
                    .key(chain.get(0).getPublicKey(), path, passwords);
            return List.of(new KeyStore.PrivateKeyEntry(key, chain.toArray(Certificate[]::new)));
        }
        if (!blocks.isEmpty()) {
            throw new UsageException(path + " holds no certificate. Check --cert-file");
        }
        KeyStore store = store(passwords);
        if (keyFile != null && !keyFile.equals(path)) {
            throw new UsageException(path + " is a key store, which has its own key. Leave out --key-file");
        }
        List<KeyStore.PrivateKeyEntry> entries = new ArrayList<>();
        for (String alias : Collections.list(store.aliases())) {
            if (store.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
                entries.add(unlock(passwords, password -> (KeyStore.PrivateKeyEntry)
                        store.getEntry(alias, new KeyStore.PasswordProtection(password.toCharArray()))));
            }
        }
        if (entries.isEmpty()) {
            throw new UsageException(path + " holds no private key. A trust store goes after --ca-file");
        }
        return entries;
    }

    /** Those in PEM or DER; none for a store. */
    private List<Certificate> certificates() throws CertificateException {
        CertificateFactory x509 = CertificateFactory.getInstance("X.509");
        List<Certificate> found = new ArrayList<>();
        try {
            for (PemBlock block : blocks) {
                if (block.label().endsWith("CERTIFICATE") || block.label().equals("PKCS7")) {
                    found.addAll(x509.generateCertificates(new ByteArrayInputStream(block.bytes())));
                }
            }
            if (blocks.isEmpty()) {
                found.addAll(x509.generateCertificates(new ByteArrayInputStream(bytes)));
            }
        } catch (CertificateException | IllegalArgumentException e) {
            if (!blocks.isEmpty()) {
                throw new UsageException("a certificate in " + path + " is damaged: " + Causes.reason(e), e);
            }
        }
        return found;
    }

    private KeyStore store(Passwords passwords) throws KeyStoreException {
        // The PKCS #12 reader takes JKS too.
        KeyStore store =
                KeyStore.getInstance(bytes.length > 0 && (bytes[0] & 0xFF) == JCEKS_FIRST_BYTE ? "JCEKS" : "PKCS12");
        return unlock(passwords, password -> {
            try {
                // Without a password, the certificates of a JKS store can still be read.
                store.load(
                        new ByteArrayInputStream(bytes), password.isEmpty() && isJks() ? null : password.toCharArray());
                return store;
            } catch (IOException e) {
                if (e.getCause() instanceof UnrecoverableKeyException) {
                    throw e;
                }
                throw new UsageException(path + " is neither a PEM or DER certificate nor a PKCS #12 or JKS store", e);
            }
        });
    }

    private boolean isJks() {
        return bytes.length > 0 && bytes[0] != Der.SEQUENCE;
    }

    private PrivateKey key(PublicKey publicHalf, Path certificate, Passwords passwords)
            throws GeneralSecurityException {
        PemBlock block = blocks.stream()
                .filter(one -> one.label().matches("((RSA|EC|ENCRYPTED) )?PRIVATE KEY"))
                .findFirst()
                .orElseThrow(() ->
                        new UsageException(path + " holds no private key in PEM. Name the key's file with --key-file"));
        Failure stranger = new UsageException(
                "the key in " + path + " does not belong to the first certificate in " + certificate);
        PrivateKey key;
        try {
            key = block.isEncrypted()
                    ? unlock(passwords, password -> PemKeys.read(block, password, publicHalf))
                    : PemKeys.read(block, "", publicHalf);
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw stranger.and("Or it is damaged");
        }
        if (!arePair(key, publicHalf)) {
            throw stranger;
        }
        return key;
    }

    private static boolean arePair(PrivateKey key, PublicKey publicHalf) throws GeneralSecurityException {
        String algorithm = Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA")
                .get(key.getAlgorithm());
        if (algorithm == null) {
            return true;
        }
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(key);
        signature.update((byte) 0);
        byte[] signed = signature.sign();
        signature.initVerify(publicHalf);
        signature.update((byte) 0);
        try {
            return signature.verify(signed);
        } catch (SignatureException otherLength) {
            return false;
        }
    }

    private interface Unlocking<T> {
        T with(String password) throws GeneralSecurityException, IOException;
    }

    private <T> T unlock(Passwords passwords, Unlocking<T> attempt) {
        Exception last = null;
        for (String password : passwords.candidates()) {
            try {
                return attempt.with(password);
            } catch (NoSuchAlgorithmException e) {
                throw new UsageException(
                        path
                                + " is encrypted in a way that mqsh cannot read. Convert it: openssl pkcs8 -topk8 -v2 aes256 -in KEY",
                        e);
            } catch (Failure failure) {
                throw failure;
            } catch (GeneralSecurityException | IOException | RuntimeException e) {
                last = e;
            }
        }
        throw new UsageException(
                "the password of " + path + " is wrong or missing. It goes in " + passwords.source(), last);
    }
}
