package mqsh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's class-data archive. */
class ClassArchiveIT {
    @TempDir
    Path home;

    @Test
    void theFirstRunDoesNotWaitForIt() throws Exception {
        Path java = Files.createDirectories(home.resolve("jdk/bin")).resolve("java");
        Files.writeString(java, """
                #!/bin/sh
                case $* in *DumpLoadedClassList*) read -r go <'%s/gate'; exit 1 ;; esac
                exec '%s/bin/java' "$@"
                """.formatted(home, System.getProperty("java.home")));
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        Cli mqsh = Cli.in(home)
                .with("JAVA_HOME", home.resolve("jdk").toString())
                .with("XDG_CACHE_HOME", home.toString())
                .with("MQSH_PREPARE", "");

        // The substitution would wait for whoever held its pipe, and the rehearsal waits at the gate.
        assertThat(mqsh.bash("mkfifo gate; echo $(mqsh --version 2>&1 5>&1); echo >gate")
                        .assertOk()
                        .out())
                .startsWith("mqsh ");

        Awaitility.await()
                .atMost(Cli.PATIENCE)
                .until(() -> mqsh.bash("ls mqsh/*.jsa && ! ls -d mqsh/*.lock").status() == 0);
    }

    @Test
    void itCoversActiveMqsClient() throws Exception {
        Cli.in(home)
                .on(EmbeddedActiveMq.shared().url())
                .bash("MQSH_JAVA_OPTS=-Xlog:class+load:file=loaded mqsh send archived x --create")
                .assertOk();

        assertThat(Files.readAllLines(home.resolve("loaded")))
                .filteredOn(line -> line.matches(".* org\\.apache\\.activemq\\.(ActiveMQConnection|command\\.\\w+) .*"))
                .hasSizeGreaterThan(10)
                .allMatch(line -> line.contains("shared objects file"));
    }
}
