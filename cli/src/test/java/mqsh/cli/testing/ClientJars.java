package mqsh.cli.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Jars from the tests' class path, put in a folder as a user would. */
public final class ClientJars {
    public static final String IBM = "com.ibm.mq|json-2";
    public static final String QPID = "qpid-jms|proton-j|netty-";

    private ClientJars() {}

    /** Into the folder where mqsh looks by itself. */
    public static Path install(Path home, String names) {
        try {
            Path folder = Files.createDirectories(home.resolve("jars"));
            for (String entry : System.getProperty("java.class.path").split(java.io.File.pathSeparator, -1)) {
                Path jar = Path.of(entry);
                if (jar.getFileName().toString().matches("(" + names + ").*\\.jar")) {
                    Files.copy(jar, folder.resolve(jar.getFileName()));
                }
            }
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Adds the queue to a file of JNDI's properties. */
    public static void nameQueue(Path properties, String queue) {
        try {
            Files.writeString(
                    properties,
                    "queue." + queue + " = " + queue + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
