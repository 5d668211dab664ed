package mqsh.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Lists extra classes for the launcher's class-data archive: those that its training run cannot load without a broker.
 */
public final class ArchivedClasses {
    private static final Pattern WANTED =
            Pattern.compile("mqsh/cli/(?!driver/(ignite|jms/ibm)|throwaway/).*|jakarta/jms/.*"
                    + "|org/apache/activemq/((command|openwire|openwire/v12|management|selector|state|thread|usage|util"
                    + "|transport|transport/tcp|transport/failover|wireformat|blob|advisory|filter)/)?[^/]*");

    /** The JDK's TLS, of which a connection loads a thousand classes. */
    private static final Pattern TLS = Pattern.compile(
            "(sun/security/(ssl|ec|rsa|x509|util|validator|provider|jca|pkcs|pkcs12|internal)|com/sun/crypto"
                    + "|javax/(crypto|net)|java/security|jdk/internal/(icu|logger)|java/util/logging)/.*");

    /** The JDK's part in the start of {@code serve --broker}. The brokers' own classes stay out. */
    private static final Pattern MANAGEMENT = Pattern.compile(
            "(javax/management(/openmbean|/loading)?|com/sun/jmx/mbeanserver|(com/)?sun/net/httpserver|java/time/(format|temporal))/[^/]*");

    private ArchivedClasses() {}

    public static void main(String[] arguments) throws IOException {
        Path jar = Path.of(System.getProperty("java.class.path"));
        list(jar);
        try (DirectoryStream<Path> libraries =
                Files.newDirectoryStream(jar.resolveSibling("lib"), "{activemq-client,jakarta.jms}*.jar")) {
            for (Path library : libraries) {
                list(library);
            }
        }
        try (Stream<Path> files =
                Files.walk(Path.of(URI.create("jrt:/java.base")).getParent())) {
            // Each is /modules/MODULE/PATH.
            print(
                    files.filter(file -> file.getNameCount() > 2)
                            .map(file -> file.subpath(2, file.getNameCount()).toString()),
                    TLS.asMatchPredicate().or(MANAGEMENT.asMatchPredicate()));
        }
    }

    private static void list(Path jar) throws IOException {
        try (ZipFile entries = new ZipFile(jar.toFile())) {
            print(entries.stream().map(ZipEntry::getName), WANTED.asMatchPredicate());
        }
    }

    private static void print(Stream<String> files, Predicate<String> wanted) {
        files.filter(name -> name.endsWith(".class") && !name.endsWith("-info.class"))
                .map(name -> name.substring(0, name.length() - ".class".length()))
                .filter(wanted)
                .forEach(System.out::println);
    }
}
