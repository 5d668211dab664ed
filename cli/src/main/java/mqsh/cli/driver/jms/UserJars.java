package mqsh.cli.driver.jms;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Failure;

/**
 * The user's client library, in a class loader of its own. Of mqsh's classes it sees only the JMS API, which both must
 * share, and SLF4J, so that it logs nothing. Its versions of Netty or Jackson are therefore its own business.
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
        List<Path> jars = new ArrayList<>();
        for (String given : target.options().all(DriverOption.JAR)) {
            jars.addAll(jarsAt(environment.resolve(Path.of(given))));
        }
        if (!target.options().has(DriverOption.JAR) && Files.isDirectory(usualFolder(environment))) {
            jars.addAll(jarsAt(usualFolder(environment)));
        }
        return LOADED.computeIfAbsent(
                jars,
                unused -> new URLClassLoader(jars.stream().map(UserJars::url).toArray(URL[]::new), new Shared()));
    }

    public static Optional<Class<?>> find(ClassLoader loader, String name) {
        try {
            return Optional.of(Class.forName(name, false, loader));
        } catch (ClassNotFoundException e) {
            return Optional.empty();
        }
    }

    private static List<Path> jarsAt(Path path) {
        if (Files.isRegularFile(path)) {
            return List.of(path);
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw Failure.unreadable(path, e).and("Check --jar");
        }
    }

    private static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (IOException e) {
            throw Failure.unreadable(jar, e);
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
