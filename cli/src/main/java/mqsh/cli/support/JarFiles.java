package mqsh.cli.support;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import mqsh.cli.error.UnreadableFileException;

/** The user's own jars. */
public final class JarFiles {
    private JarFiles() {}

    /** The jars at these values of {@code --jar}, each of which may also be a folder of jars. */
    public static List<Path> given(List<String> paths, Environment environment) {
        return paths.stream()
                .flatMap(path -> at(environment.resolve(Path.of(path))).stream())
                .toList();
    }

    public static List<Path> at(Path path) {
        if (Files.isRegularFile(path)) {
            return List.of(path);
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UnreadableFileException(path, e).and("Check --jar");
        }
    }

    public static ClassLoader loader(List<Path> jars, ClassLoader parent) {
        return new URLClassLoader(jars.stream().map(JarFiles::url).toArray(URL[]::new), parent);
    }

    private static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (IOException e) {
            throw new UnreadableFileException(jar, e);
        }
    }
}
