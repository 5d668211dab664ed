package mqsh.model.account;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;

/** RabbitMQ's salted hash: Base64 of four bytes of salt, then the digest of the salt and the password. */
public record PasswordHash(String algorithm, String base64) {
    static final String DEFAULT_ALGORITHM = "rabbit_password_hashing_sha256";

    private static final int SALT_BYTES = 4;
    private static final Map<String, String> DIGESTS = Map.of(
            DEFAULT_ALGORITHM,
            "SHA-256",
            "rabbit_password_hashing_sha512",
            "SHA-512",
            "rabbit_password_hashing_md5",
            "MD5");

    public static PasswordHash of(String password) {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        return new PasswordHash(DEFAULT_ALGORITHM, hash("SHA-256", salt, password));
    }

    /** An empty or malformed hash, or an unknown algorithm, matches no password. */
    public boolean matches(String password) {
        String digest = DIGESTS.get(algorithm);
        try {
            byte[] salt = Arrays.copyOf(Base64.getDecoder().decode(base64), SALT_BYTES);
            return digest != null
                    && MessageDigest.isEqual(hash(digest, salt, password).getBytes(UTF_8), base64.getBytes(UTF_8));
        } catch (IllegalArgumentException notBase64) {
            return false;
        }
    }

    /** Whether RabbitMQ would accept the hash as Base64. It allows white space, and requires the padding. */
    public boolean isBase64() {
        String packed = base64.replaceAll("\\s", "");
        return packed.length() % 4 == 0 && packed.matches("[A-Za-z0-9+/]*+={0,2}");
    }

    private static String hash(String digestName, byte[] salt, String password) {
        try {
            MessageDigest digest = MessageDigest.getInstance(digestName);
            digest.update(salt);
            byte[] sum = digest.digest(password.getBytes(UTF_8));
            return Base64.getEncoder()
                    .encodeToString(ByteBuffer.allocate(SALT_BYTES + sum.length)
                            .put(salt)
                            .put(sum)
                            .array());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String toString() {
        return algorithm;
    }
}
