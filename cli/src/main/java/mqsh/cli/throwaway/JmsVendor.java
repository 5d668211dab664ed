package mqsh.cli.throwaway;

import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.support.JarFiles;
import org.jspecify.annotations.Nullable;

/** The brokers that mqsh can run besides its own. */
public enum JmsVendor {
    ACTIVEMQ("InMemoryActiveMq"),
    ARTEMIS("InMemoryArtemis");

    private static final String SHARED = JmsVendor.class.getPackageName();

    private static @Nullable ClassLoader loader;

    private final String server;

    JmsVendor(String server) {
        this.server = server;
    }

    /** The scheme of mqsh's URLs for this broker. */
    public String scheme() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Creates a broker that has not been started. */
    public JmsServer newServer() {
        try {
            return Class.forName(SHARED + ".vendor." + server, true, loader())
                    .asSubclass(JmsServer.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new UnexpectedException(
                    "cannot load the broker (" + Causes.reason(e) + "). A jar is missing from " + folder()
                            + ": install mqsh again",
                    e);
        }
    }

    /** A broker shares packages with its client, so the client's jars are loaded here once more. */
    private static synchronized ClassLoader loader() {
        if (loader == null) {
            if (!Files.isDirectory(folder())) {
                throw new UnexpectedException(
                        "--broker needs the folder " + folder() + ", which is missing. Install mqsh again");
            }
            List<Path> jars = new ArrayList<>(JarFiles.at(folder()));
            Pattern.compile(File.pathSeparator)
                    .splitAsStream(System.getProperty("java.class.path"))
                    .map(Path::of)
                    .forEach(jars::add);
            loader = JarFiles.loader(jars, new Shared());
        }
        return loader;
    }

    private static Path folder() {
        String own = JmsVendor.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString();
        return Path.of(URI.create(own)).resolveSibling("brokers");
    }

    private static final class Shared extends ClassLoader {
        Shared() {
            super(ClassLoader.getPlatformClassLoader());
        }

        /**
         * Returns null for a vendor's class, which is quicker than an exception. The child loader then searches its own
         * jars.
         */
        @Override
        protected @Nullable Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith(JmsServer.class.getName())) {
                return JmsVendor.class.getClassLoader().loadClass(name);
            }
            return name.startsWith("org.apache.") ? null : getParent().loadClass(name);
        }
    }
}
