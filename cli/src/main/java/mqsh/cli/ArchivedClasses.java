package mqsh.cli;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Lists the classes for the launcher's class-data archive that its rehearsal cannot load, having no such broker. */
public final class ArchivedClasses {
    private static final Pattern WANTED = Pattern.compile("mqsh/cli/(?!driver/(ignite|jms/ibm)).*|jakarta/jms/.*"
            + "|org/apache/activemq/((command|openwire|openwire/v12|management|selector|state|thread|usage|util"
            + "|transport|transport/tcp|transport/failover|wireformat|blob|advisory|filter)/)?[^/]*");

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
    }

    private static void list(Path jar) throws IOException {
        try (ZipFile entries = new ZipFile(jar.toFile())) {
            entries.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.endsWith(".class") && !name.endsWith("-info.class"))
                    .map(name -> name.substring(0, name.length() - ".class".length()))
                    .filter(WANTED.asMatchPredicate())
                    .forEach(System.out::println);
        }
    }
}
