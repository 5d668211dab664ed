package shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import mqsh.junit.BrokerExtension;
import mqsh.junit.BrokerPerTest;
import mqsh.junit.TestBroker;
import mqsh.model.Definitions;
import mqsh.model.Envelope;
import mqsh.model.Message;
import mqsh.routing.Router;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The other names that mqsh's manual shows, from the installed jar and beside this application's libraries. */
class ManualTest {
    @Test
    @ExtendWith(BrokerPerTest.class)
    void aBrokerForOneTestServesItsPage(TestBroker broker) throws Exception {
        try (var page = URI.create(broker.embedded().address(Protocol.HTTP)).toURL().openStream()) {
            assertThat(page.readAllBytes()).asString().contains("<title>mqsh</title>");
        }
    }

    @Test
    void definitionsAreReadFromYaml(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("topology.yaml"), "queues: [{name: orders}]");
        try (TestBroker broker = BrokerExtension.withDefinitions(file)) {
            broker.send("orders", "one");
            Message message = broker.queue("orders").expect();
            assertThat(message.text()).isEqualTo("one");
        }
    }

    @Test
    void theEngineWorksWithoutTheExtension(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("topology.json"), "{\"queues\": [{\"name\": \"orders\"}]}");
        try (EmbeddedBroker broker = EmbeddedBroker.builder()
                .dataDirectory(folder.resolve("data"))
                .definitions(Definitions.read(file))
                .allowOrigin("https://app.example")
                .start()) {
            int ready = broker.call(b -> b.virtualHost("/").queues().get("orders", null).counts().ready());
            assertThat(ready).isEqualTo(broker.counts("/", "orders").ready()).isZero();
        }
        assertThat(new Router().route(Envelope.of(Message.ofText("", "orders", "")))).containsExactly("orders");
    }

    @Test
    void theJarHoldsNoClassOutsideItsOwnPackages() throws Exception {
        URI location = TestBroker.class.getProtectionDomain().getCodeSource().getLocation().toURI();
        try (JarFile jar = new JarFile(Path.of(location).toFile())) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .filteredOn(name -> name.endsWith(".class") || name.startsWith("META-INF/services/"))
                    .allMatch(name -> name.startsWith("mqsh/"))
                    .anyMatch(name -> name.startsWith("mqsh/shaded/"));
        }
    }

    @Test
    void onlyTheApiIsPublicOutsideTheInternalPackages() throws Exception {
        URI location = TestBroker.class.getProtectionDomain().getCodeSource().getLocation().toURI();
        try (JarFile jar = new JarFile(Path.of(location).toFile())) {
            for (String file : jar.stream().map(JarEntry::getName).toList()) {
                if (file.matches("mqsh/(?!shaded/|junit/)[\\w/$]+\\.class")) {
                    String name = file.replace(".class", "").replace('/', '.');
                    Class<?> type = Class.forName(name, false, getClass().getClassLoader()).getNestHost();
                    boolean marked = Stream.of(type.getAnnotations())
                            .anyMatch(mark -> mark.annotationType().getSimpleName().equals("PublicApi"));
                    boolean offered = !name.startsWith("mqsh.internal.") && Modifier.isPublic(type.getModifiers());
                    assertThat(offered).as("whether %s is offered as API", name).isEqualTo(marked);
                }
            }
        }
    }
}
