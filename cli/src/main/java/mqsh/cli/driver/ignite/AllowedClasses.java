package mqsh.cli.driver.ignite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import mqsh.cli.error.UnreadableFileException;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteCheckedException;
import org.apache.ignite.IgniteSystemProperties;
import org.apache.ignite.Ignition;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.marshaller.IgniteMarshallerClassFilter;
import org.apache.ignite.marshaller.MarshallerUtils;

/**
 * The classes that mqsh's node may deserialise. Without this list Ignite would accept almost any class, including those
 * of mqsh's libraries and those that a sender offers by peer class loading.
 */
record AllowedClasses(UserClasses own) {
    /** Ignite adds its own list of the JDK's values, which dates from Java 7. */
    private static final List<String> ALWAYS = List.of(
            "org.apache.ignite.*",
            "javax.cache.*",
            "java.time.*",
            "java.util.CollSer",
            "java.util.ImmutableCollections$List12",
            "java.util.ImmutableCollections$ListN",
            "java.util.ImmutableCollections$Map1",
            "java.util.ImmutableCollections$MapN",
            "java.util.ImmutableCollections$Set12",
            "java.util.ImmutableCollections$SetN",
            "java.util.concurrent.ConcurrentHashMap$KeySetView",
            "java.util.concurrent.ConcurrentHashMap$CollectionView",
            RemoteListener.class.getName());

    /** Ignite reads the list from a file that a system property names, once, as a node starts. */
    Ignite start(IgniteConfiguration configuration, DroppedMessageLog log) throws IOException, IgniteCheckedException {
        List<String> names = new ArrayList<>(ALWAYS);
        for (Path jar : own.jars()) {
            names.addAll(classesIn(jar));
        }
        Path list = Files.write(Path.of(configuration.getWorkDirectory(), "allowed-classes"), names);
        if (!own.jars().isEmpty()) {
            configuration.setClassLoader(own.loader());
        }
        synchronized (AllowedClasses.class) {
            System.setProperty(IgniteSystemProperties.IGNITE_MARSHALLER_WHITELIST, list.toString());
            try {
                IgniteMarshallerClassFilter filter =
                        MarshallerUtils.classNameFilter(AllowedClasses.class.getClassLoader());
                Ignite ignite = Ignition.start(configuration);
                // Ignite's filter accepts every array, so the class of the elements is checked instead.
                PayloadClassFilter.install(ignite, name -> filter.apply(name.replaceFirst("^\\[+L(.*);$", "$1")), log);
                return ignite;
            } finally {
                System.clearProperty(IgniteSystemProperties.IGNITE_MARSHALLER_WHITELIST);
            }
        }
    }

    private static List<String> classesIn(Path jar) {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name -> name.matches("[^*]+\\.class"))
                    .map(name -> name.substring(0, name.lastIndexOf('.')).replace('/', '.'))
                    .toList();
        } catch (IOException e) {
            throw new UnreadableFileException(jar, e).and("Check --jar");
        }
    }
}
