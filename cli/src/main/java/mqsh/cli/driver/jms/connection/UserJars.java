package mqsh.cli.driver.jms.connection;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;
import mqsh.cli.support.JarFiles;

/**
 * Loads the user's client library in a class loader of its own, so that it can bring its own Netty or Jackson. It
 * shares with mqsh only the JMS API, and SLF4J so that it logs nothing.
 */
public final class UserJars {
    private static final Map<List<Path>, ClassLoader> LOADED = new HashMap<>();

    private UserJars() {}

    /** Where jars are looked for without {@code --jar}. */
    public static Path usualFolder(Environment environment) {
        return environment.configDirectory().resolve("jars");
    }

    /** One loader for each list of jars, for the life of the process, since clients leave threads behind. */
    public static synchronized ClassLoader of(Target target, Environment environment) {
        List<Path> jars = !target.options().has(DriverOption.JAR) && Files.isDirectory(usualFolder(environment))
                ? JarFiles.at(usualFolder(environment))
                : JarFiles.given(target.options().all(DriverOption.JAR), environment);
        return LOADED.computeIfAbsent(jars, unused -> JarFiles.loader(jars, new Shared()));
    }

    public static Optional<Class<?>> find(ClassLoader loader, String name) {
        try {
            return Optional.of(Class.forName(name, false, loader));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }

    private static final class Shared extends ClassLoader {
        Shared() {
            super(ClassLoader.getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.startsWith("jakarta.jms.") || name.startsWith("org.slf4j.")) {
                return UserJars.class.getClassLoader().loadClass(name);
            }
            throw new ClassNotFoundException(name);
        }
    }
}
