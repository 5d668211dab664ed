package mqsh.cli;

import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mqsh.model.PublicApi;
import org.junit.jupiter.api.Test;

/** Keeps the Java API closed, and able to work once junit/pom.xml has moved all other classes under mqsh.internal. */
class JavaApiTest {
    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar") && !location.contains("/mqsh/cli/"))
            .importPackages("mqsh");

    @Test
    void theManualListsTheMarkedTypesAndNoOthers() throws IOException {
        List<String> listed = Files.readAllLines(Path.of("../docs/embedded-broker.md")).stream()
                .filter(line -> line.startsWith("| `mqsh."))
                .flatMap(row -> Pattern.compile("`([A-Z]\\w+)`")
                        .matcher(row)
                        .results()
                        .map(type -> row.split("`", -1)[1] + "." + type.group(1)))
                .toList();

        assertThat(LIBRARY.stream()
                        .filter(type -> type.isAnnotatedWith(PublicApi.class))
                        .map(JavaClass::getName))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void itsSignaturesNameNoInternalType() {
        List<JavaClass> api = LIBRARY.stream().filter(JavaApiTest::isApi).toList();
        assertThat(api).extracting(JavaClass::getSimpleName).contains("TestBroker", "EmbeddedBroker", "Text");

        List<String> leaks = new ArrayList<>();
        for (JavaClass type : api) {
            Stream.concat(type.getSuperclass().stream(), type.getInterfaces().stream())
                    .forEach(parent -> leaks.addAll(internalAmong(parent.getAllInvolvedRawTypes(), type.getName())));
            for (JavaMember member : type.getMembers()) {
                if (isVisible(member) && !member.isAnnotatedWith(PublicApi.Excluded.class)) {
                    leaks.addAll(internalAmong(member.getAllInvolvedRawTypes(), member.getFullName()));
                }
            }
        }
        assertThat(leaks).isEmpty();
    }

    /** The relocation puts the two into different packages, where such a use would fail only when it runs. */
    @Test
    void noPackagePrivateUseJoinsAClassThatStaysAndOneThatMoves() {
        List<String> broken = new ArrayList<>();
        for (JavaClass type : LIBRARY) {
            type.getDirectDependenciesFromSelf().stream()
                    .filter(use -> areSeparated(type, use.getTargetClass()) && !isVisible(use.getTargetClass()))
                    .forEach(use -> broken.add(use.getDescription()));
            type.getAccessesFromSelf().stream()
                    .filter(use -> areSeparated(type, use.getTargetOwner()))
                    .filter(use -> !use.getTarget()
                            .resolveMember()
                            .map(JavaApiTest::isVisible)
                            .orElse(true))
                    .forEach(use -> broken.add(use.getDescription()));
        }
        assertThat(broken).isEmpty();
    }

    private static List<String> internalAmong(Set<JavaClass> types, String user) {
        return types.stream()
                .map(JavaClass::getBaseComponentType)
                .filter(type -> !type.isPrimitive() && !isApi(type))
                .map(JavaClass::getName)
                .filter(name -> !name.startsWith("java.") && !name.startsWith("org.junit."))
                .map(name -> user + " exposes " + name)
                .toList();
    }

    private static boolean isApi(JavaClass type) {
        return isVisible(type)
                && !type.isAnnotatedWith(PublicApi.Excluded.class)
                && type.getEnclosingClass()
                        .map(JavaApiTest::isApi)
                        .orElse(type.isAnnotatedWith(PublicApi.class)
                                || type.getPackageName().equals("mqsh.junit"));
    }

    private static boolean areSeparated(JavaClass one, JavaClass other) {
        return !other.isArray() && one.getPackageName().equals(other.getPackageName()) && stays(one) != stays(other);
    }

    private static boolean stays(JavaClass type) {
        return type.getEnclosingClass()
                .map(JavaApiTest::stays)
                .orElse(type.isAnnotatedWith(PublicApi.class)
                        || Set.of("mqsh.junit", "mqsh.server").contains(type.getPackageName()));
    }

    private static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(PUBLIC) || element.getModifiers().contains(PROTECTED);
    }
}
