package mqsh.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps the dependencies of both modules pointing one way. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("mqsh");

    /** Each layer may use those before it. */
    private static void layered(String... lowestFirst) {
        for (int i = 0; i + 1 < lowestFirst.length; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(lowestFirst[i])
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(Arrays.copyOfRange(lowestFirst, i + 1, lowestFirst.length))
                    .check(PRODUCT);
        }
    }

    @Test
    void theEngineIsLayered() {
        layered(
                "mqsh.pattern..",
                "mqsh.model..",
                "mqsh.amqp..",
                "mqsh.amqp1..",
                "mqsh.mqtt..",
                "mqsh.stomp..",
                "mqsh.routing..",
                "mqsh.topology..",
                "mqsh.store..",
                "mqsh.schedule..",
                "mqsh.queue..",
                "mqsh.broker..",
                "mqsh.server..",
                "mqsh.cli..");
        layered(
                "mqsh.model.version",
                "mqsh.model.entity",
                "mqsh.model.account",
                "mqsh.model.policy",
                "mqsh.model.definitions");
        layered(
                "mqsh.broker.error",
                "mqsh.broker.service",
                "mqsh.broker.vhost",
                "mqsh.broker.access",
                "mqsh.broker.session",
                "mqsh.broker");
        // Definitions stays there because users' tests name it.
        noClasses()
                .that()
                .resideInAPackage("mqsh.model")
                .and()
                .haveNameNotMatching("mqsh.model.Definitions.*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("mqsh.model.*")
                .check(PRODUCT);
        slices().matching("mqsh.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void theCommandLineIsLayered() {
        layered(
                "mqsh.cli.error..",
                "mqsh.cli.support..",
                "mqsh.cli.driver..",
                "mqsh.cli.output..",
                "mqsh.cli.pipeline..",
                "mqsh.cli.framework..",
                "mqsh.cli.repair..",
                "mqsh.cli.load..",
                "mqsh.cli.local..",
                "mqsh.cli.throwaway..",
                "mqsh.cli.command..",
                "mqsh.cli.context..",
                "mqsh.cli.shell..",
                "mqsh.cli.resident..",
                "mqsh.cli");
        layered("mqsh.cli.driver", "mqsh.cli.format..", "mqsh.cli.output..");
        layered(
                "mqsh.cli.driver.url",
                "mqsh.cli.driver.tls",
                "mqsh.cli.driver",
                "mqsh.cli.driver.net",
                "mqsh.cli.driver.safety",
                "mqsh.cli.driver.publishing",
                "mqsh.cli.driver.http",
                "mqsh.cli.driver.management",
                "mqsh.cli.driver.rabbitmq");
        slices().matching("mqsh.cli.driver.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noClassNameOccursTwice() {
        assertThat(PRODUCT.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .isNotEmpty()
                .doesNotHaveDuplicates();
    }

    @Test
    void commandsKnowNoParticularDriver() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "mqsh.cli.command..",
                        "mqsh.cli.pipeline..",
                        "mqsh.cli.output..",
                        "mqsh.cli.shell..",
                        "mqsh.cli.driver")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "..driver.amqp..",
                        "..driver.amqp1..",
                        "..driver.jms..",
                        "..driver.stomp..",
                        "..driver.mqtt..",
                        "..driver.ajax..",
                        "..driver.ignite..")
                .check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({"jakarta.jms.., jms", "org.apache.activemq.., jms", "org.apache.ignite.., ignite"})
    void noVendorTypeLeavesItsDriver(String vendor, String driver) {
        noClasses()
                .that()
                .resideOutsideOfPackages("mqsh.cli.driver." + driver + "..", "mqsh.cli.throwaway.vendor")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(vendor)
                .check(PRODUCT);
    }

    /** Their jars are on no class path. */
    @Test
    void theVendorsBrokersAreReachedOnlyThroughTheirClassLoader() {
        noClasses()
                .that()
                .resideOutsideOfPackage("mqsh.cli.throwaway.vendor")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "mqsh.cli.throwaway.vendor", "org.jolokia..", "org.apache.activemq.artemis.core.server..")
                .check(PRODUCT);
    }

    /** It shares no code with the server or the driver, which is what makes it a witness in the tests. */
    @Test
    void rabbitMqsOwnClientIsForTestsOnly() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.rabbitmq..")
                .check(PRODUCT);
    }

    @Test
    void theRouterHasNoThreadsAndNoIo() {
        noClasses()
                .that()
                .resideInAPackage("mqsh.routing..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.util.concurrent..", "java.nio.file..", "java.net..", "io.netty..")
                .check(PRODUCT);
    }

    @Test
    void onlyAnEntryPointExitsOrUsesTheProcessStreams() {
        noClasses()
                .that()
                .resideInAPackage("mqsh.cli.*..")
                .should()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .accessField(System.class, "out")
                .orShould()
                .accessField(System.class, "in")
                .check(PRODUCT);
    }
}
