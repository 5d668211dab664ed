package mqsh.cli.driver.tls;

import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import mqsh.cli.testing.Certificate;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys and stores as openssl and Java write them, against an Artemis that wants a client certificate. */
class KeyFilesTest {
    private static final String PASSWORD = "hunter2";
    private static final String LOGIN = "user=admin&password=s3cret";

    @TempDir
    static Path home;

    private static EmbeddedArtemis artemis;
    private static String address;
    private static Cli mqsh;

    @BeforeAll
    static void start() throws Exception {
        mqsh = Cli.in(home);
        Files.copy(Certificate.shared().pem(), home.resolve("ca.pem"));
        mqsh.bash("""
                set -e
                for kind in rsa:2048 'ec -pkeyopt ec_paramgen_curve:P-256' 'ec -pkeyopt ec_paramgen_curve:P-384'; do
                    name=${kind%%[: ]*}; [[ -f $name.pem ]] && name=stranger
                    openssl req -x509 -nodes -newkey $kind -subj /CN=$name -keyout $name.key -out $name.pem
                done
                openssl pkcs12 -export -in rsa.pem -inkey rsa.key -passout pass:hunter2 -out client.p12
                openssl x509 -in ca.pem -outform der -out ca.der
                """).assertOk();
        store("PKCS12", "clients.p12", "rsa.pem", "ec.pem");
        store("PKCS12", "trust.p12", "ca.pem");
        store("JKS", "trust.jks", "ca.pem");
        KeyStore client = KeyStore.getInstance(home.resolve("client.p12").toFile(), PASSWORD.toCharArray());
        KeyStore.PasswordProtection protection = new KeyStore.PasswordProtection(PASSWORD.toCharArray());
        KeyStore jks = empty("JKS");
        jks.setEntry("me", client.getEntry(client.aliases().nextElement(), protection), protection);
        save(jks, "client.jks");
        artemis = EmbeddedArtemis.start(";sslEnabled=true;needClientAuth=true;keyStorePath="
                + Certificate.shared().keyStore() + ";keyStorePassword=" + Certificate.PASSWORD + ";trustStorePath="
                + home.resolve("clients.p12") + ";trustStorePassword=" + PASSWORD);
        address = "tcp://127.0.0.1:" + artemis.port() + "?sslEnabled=true&" + LOGIN;
        mqsh = mqsh.on(address);
    }

    @AfterAll
    static void stop() {
        artemis.close();
    }

    private static KeyStore empty(String type) throws Exception {
        KeyStore store = KeyStore.getInstance(type);
        store.load(null, null);
        return store;
    }

    private static void store(String type, String name, String... certificates) throws Exception {
        KeyStore store = empty(type);
        for (String pem : certificates) {
            try (InputStream in = Files.newInputStream(home.resolve(pem))) {
                store.setCertificateEntry(
                        pem, CertificateFactory.getInstance("X.509").generateCertificate(in));
            }
        }
        save(store, name);
    }

    private static void save(KeyStore store, String name) throws Exception {
        try (OutputStream out = Files.newOutputStream(home.resolve(name))) {
            store.store(out, PASSWORD.toCharArray());
        }
    }

    private static Outcome send(Cli cli, String options) {
        return cli.run(("send topic://t x " + options).strip().split(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rsa | pkey
            rsa | rsa -traditional
            ec  | ec
            rsa | rsa -traditional -des3
            ec  | ec -aes256
            rsa | pkcs8 -topk8 -v2 des3
            ec  | pkcs8 -topk8 -v2 des3 -v2prf hmacWithSHA1
            ec  | pkcs8 -topk8 -v2 aes128 -v2prf hmacWithSHA512
            rsa | pkcs8 -topk8
            rsa | pkcs8 -topk8 -v1 PBE-SHA1-3DES
            """)
    void aKeyConnectsInEveryFormOfOpenSsl(String kind, String conversion) throws Exception {
        String key = mqsh.bash("openssl " + conversion + " -in " + kind + ".key -passout pass:" + PASSWORD)
                .assertOk()
                .out();
        Files.writeString(home.resolve("key"), "\uFEFFBag Attributes\r\n" + key.replace("\n", "\r\n"));
        String options = "--ca-file ca.pem --cert-file " + kind + ".pem --key-file key";

        send(mqsh.with("MQSH_KEY_PASSWORD", PASSWORD), options).assertOk();

        if (key.contains("ENCRYPTED")) {
            send(mqsh, options).assertFailed(2, "wrong or missing", "MQSH_KEY_PASSWORD");
            send(mqsh.with("MQSH_KEY_PASSWORD", "wrong"), options).assertFailed(2, "wrong or missing");
        }
    }

    @ParameterizedTest
    @CsvSource({"trust.p12, client.p12", "trust.jks, client.jks", "ca.der, client.p12"})
    void storesConnectByOptionAndByUrl(String trust, String keys) {
        send(mqsh.with("MQSH_KEY_PASSWORD", PASSWORD), "--ca-file " + trust + " --cert-file " + keys)
                .assertOk();
        send(
                        mqsh.on(address + ";trustStorePath=" + trust + ";trustStorePassword=hunter2;keyStorePath="
                                + keys + ";keyStorePassword=hunter2;enabledProtocols=TLSv1.2"),
                        "")
                .assertOk();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --ca-file trust.p12                                        | MQSH_CA_PASSWORD
            --ca-file rsa.key                                          | no certificate
            --ca-file /dev/null                                        | neither
            --ca-file ca.pem --cert-file client.jks                    | MQSH_KEY_PASSWORD
            --ca-file ca.pem --cert-file trust.jks                     | no private key
            --ca-file ca.pem --cert-file rsa.pem                       | --key-file
            --ca-file ca.pem --cert-file rsa.pem --key-file ec.key     | does not belong
            --ca-file ca.pem --cert-file ec.pem --key-file stranger.key | does not belong
            """)
    void aFileThatCannotServeIsExplained(String options, String cause) {
        send(mqsh, options).assertFailed(2, cause);
    }

    @Test
    void aStoresWrongPasswordIsNotPassedOver() {
        send(mqsh.on(address + "&trustStorePath=trust.jks&trustStorePassword=wrong"), "")
                .assertFailed(2, "wrong or missing");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--ca-file ca.pem", "--ca-file ca.pem --cert-file stranger.pem --key-file stranger.key"})
    void aMissingOrUnknownClientCertificateIsNamed(String options) {
        send(mqsh, options).assertFailed(5, "client certificate", "--cert-file");

        mqsh.run(("doctor " + options).split(" ")).assertFailed(1, "the TLS check", "client certificate");
    }
}
