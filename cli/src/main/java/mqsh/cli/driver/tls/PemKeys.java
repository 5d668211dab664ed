package mqsh.cli.driver.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Private keys as OpenSSL writes them. Java 17 reads only PKCS #8, and few of its ciphers. */
final class PemKeys {
    private static final String PKCS = "2a864886f70d";
    private static final String AES = "60864801650304" + "01";
    private static final String PBES2 = PKCS + "01050d";
    private static final String PBKDF2 = PKCS + "01050c";
    private static final Map<String, String> DIGESTS = Map.of(
            PKCS + "0207", "SHA1",
            PKCS + "0208", "SHA224",
            PKCS + "0209", "SHA256",
            PKCS + "020a", "SHA384",
            PKCS + "020b", "SHA512");

    private enum BlockCipher {
        DES_EDE3_CBC(PKCS + "0307", "DESede", 24),
        AES_128_CBC(AES + "02", "AES", 16),
        AES_192_CBC(AES + "16", "AES", 24),
        AES_256_CBC(AES + "2a", "AES", 32);

        private final String oid;
        private final String algorithm;
        private final int keyBytes;

        BlockCipher(String oid, String algorithm, int keyBytes) {
            this.oid = oid;
            this.algorithm = algorithm;
            this.keyBytes = keyBytes;
        }

        static BlockCipher of(String nameOrOid) throws NoSuchAlgorithmException {
            return Stream.of(values())
                    .filter(one -> one.oid.equals(nameOrOid) || one.name().equals(nameOrOid.replace('-', '_')))
                    .findFirst()
                    .orElseThrow(NoSuchAlgorithmException::new);
        }

        byte[] decrypt(byte[] key, byte[] vector, byte[] data) throws GeneralSecurityException {
            Cipher cipher = Cipher.getInstance(algorithm + "/CBC/PKCS5Padding");
            cipher.init(
                    Cipher.DECRYPT_MODE, new SecretKeySpec(key, 0, keyBytes, algorithm), new IvParameterSpec(vector));
            return cipher.doFinal(data);
        }
    }

    private PemKeys() {}

    /** @param publicHalf tells the algorithm and the curve, which the traditional forms leave out */
    static PrivateKey read(PemBlock block, String password, PublicKey publicHalf)
            throws GeneralSecurityException, IOException {
        String header = block.encryption();
        byte[] key = header == null ? block.bytes() : decryptTraditional(block.bytes(), header, password);
        byte[] pkcs8 = switch (block.label()) {
            case "PRIVATE KEY" -> key;
            case "ENCRYPTED PRIVATE KEY" -> decryptPkcs8(key, password);
            default ->
                Der.sequence(
                                new Der(Der.INTEGER, new byte[1]),
                                Der.parse(publicHalf.getEncoded()).part(0),
                                new Der(Der.OCTETS, key))
                        .encoded();
        };
        return KeyFactory.getInstance(publicHalf.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
    }

    /** The key is a chain of MD5 digests, each of the one before, the password and the vector's first eight bytes. */
    private static byte[] decryptTraditional(byte[] data, String header, String password)
            throws GeneralSecurityException {
        String[] nameAndVector = header.split(",", 2);
        BlockCipher cipher = BlockCipher.of(nameAndVector[0]);
        byte[] vector = HexFormat.of().parseHex(nameAndVector[1]);
        MessageDigest md5 = MessageDigest.getInstance("MD5");
        ByteArrayOutputStream key = new ByteArrayOutputStream();
        for (byte[] link = {}; key.size() < cipher.keyBytes; key.writeBytes(link)) {
            md5.update(link);
            md5.update(password.getBytes(UTF_8));
            link = md5.digest(Arrays.copyOf(vector, 8));
        }
        return cipher.decrypt(key.toByteArray(), vector, data);
    }

    /** RFC 8018, appendix A, has the layout. */
    private static byte[] decryptPkcs8(byte[] encrypted, String password) throws GeneralSecurityException, IOException {
        Der scheme = Der.parse(encrypted).part(0);
        if (!scheme.oid().equals(PBES2)) {
            EncryptedPrivateKeyInfo older = new EncryptedPrivateKeyInfo(encrypted);
            return older.getKeySpec(SecretKeyFactory.getInstance(older.getAlgName())
                            .generateSecret(new PBEKeySpec(password.toCharArray())))
                    .getEncoded();
        }
        Der derivation = scheme.part(1).part(0);
        Der encryption = scheme.part(1).part(1);
        if (!derivation.oid().equals(PBKDF2)) {
            throw new NoSuchAlgorithmException();
        }
        List<Der> settings = derivation.part(1).parts();
        Der last = settings.get(settings.size() - 1);
        BlockCipher cipher = BlockCipher.of(encryption.oid());
        byte[] key = SecretKeyFactory.getInstance(
                        "PBKDF2WithHmac" + (last.tag == Der.SEQUENCE ? DIGESTS.get(last.oid()) : "SHA1"))
                .generateSecret(new PBEKeySpec(
                        password.toCharArray(),
                        settings.get(0).content,
                        new BigInteger(settings.get(1).content).intValueExact(),
                        cipher.keyBytes * Byte.SIZE))
                .getEncoded();
        return cipher.decrypt(
                key, encryption.part(1).content, Der.parse(encrypted).part(1).content);
    }
}
