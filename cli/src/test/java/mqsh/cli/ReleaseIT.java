package mqsh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mqsh.cli.support.Version;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archives as a stranger gets them: unpacked into a read-only folder with an awkward name, and run through a link. */
class ReleaseIT {
    private static final String NAME = "mqsh-" + Version.current();

    /** Root may write anywhere, so it hands the command to a user who may not. */
    private static final String PRELUDE = """
            set -euo pipefail
            opt="$PWD/read only $(printf '\\303\\274')"
            release=$opt/$NAME
            stranger() {
                local as=()
                ((EUID)) || as=(setpriv --reuid=65534 --regid=65534 --clear-groups)
                "${as[@]}" env -i "PATH=$PATH" "JAVA_HOME=$JAVA_HOME" LC_ALL=C MQSH_RESIDENT=off MQSH_PREPARE=wait "$@"
            }
            """;

    @TempDir
    static Path folder;

    private static Outcome bash(String script) throws IOException, InterruptedException {
        return Cli.in(folder)
                .with("NAME", NAME)
                .with("TARGET", Path.of("target").toAbsolutePath().toString())
                .with("JAVA_HOME", System.getProperty("java.home"))
                .bash(PRELUDE + script)
                .assertOk();
    }

    @BeforeAll
    static void unpack() throws Exception {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        bash("""
                mkdir -m 755 "$opt" links
                mkdir -m 777 home tmp
                tar -xzf "$TARGET/$NAME.tar.gz" -C "$opt"
                chmod -R a-w "$opt"
                ln -s "$release" unpacked
                ln -s ../unpacked/bin/mqsh links/mqsh
                """);
    }

    @AfterAll
    static void remove() throws Exception {
        bash("chmod -R u+w \"$opt\" && rm -r links unpacked home tmp");
    }

    @Test
    void theZipHoldsTheSameOneFolder() throws Exception {
        Outcome listed = bash("""
                unzip -q "$TARGET/$NAME.zip" -d zip
                diff -r zip "$opt"
                [[ -x zip/$NAME/bin/mqsh ]]
                ls zip
                cd "$release" && ls bin/* completion/*
                """);
        assertThat(listed.lines())
                .containsExactlyInAnyOrder(
                        NAME,
                        "bin/mqsh",
                        "bin/mqsh.cmd",
                        "completion/_mqsh",
                        "completion/mqsh.bash",
                        "completion/mqsh.fish");
    }

    @Test
    void everyLibraryIsNeededAndHasItsNotice() throws IOException {
        Path release = folder.resolve("unpacked");
        try (JarFile jar = new JarFile(release.resolve("mqsh.jar").toFile());
                Stream<Path> files = Files.list(release.resolve("lib"));
                Stream<Path> brokers = Files.list(release.resolve("brokers"))) {
            List<String> libraries =
                    files.map(file -> "lib/" + file.getFileName()).toList();
            assertThat(libraries)
                    .containsExactlyInAnyOrder(jar.getManifest()
                            .getMainAttributes()
                            .getValue("Class-Path")
                            .split(" "))
                    .noneMatch(library -> library.contains("ibm") || library.contains("junit"));
            assertThat(Files.readAllLines(release.resolve("THIRD-PARTY.txt")).stream()
                            .filter(line -> line.matches("\\S+:\\S+:\\S+"))
                            .map(line -> line.replaceFirst(".*:(.*):(.*)", "lib/$1-$2.jar")))
                    .containsExactlyInAnyOrderElementsOf(
                            Stream.concat(libraries.stream(), brokers.map(file -> "lib/" + file.getFileName()))
                                    .filter(library -> !library.startsWith("lib/core-engine"))
                                    .toList());
        }
    }

    @Test
    void everyLibraryHasItsLicencesText() throws IOException {
        Path texts = folder.resolve("unpacked/licenses");
        List<String> files;
        try (Stream<Path> all = Files.walk(texts)) {
            files = all.filter(Files::isRegularFile)
                    .map(file -> texts.relativize(file).toString())
                    .toList();
        }
        assertThat(files).contains("Apache-2.0.txt");
        assertThat(Stream.of(Files.readString(folder.resolve("unpacked/THIRD-PARTY.txt"))
                                .split("\n\n+"))
                        .skip(1)
                        .filter(entry -> !entry.matches("(?s).*\n +(The )?Apache.*"))
                        .map(entry -> entry.split(":", 3)[1]))
                .contains("joni")
                .allSatisfy(library -> assertThat(files)
                        .as(library)
                        .anyMatch(file -> file.matches(Pattern.quote(library) + "-\\d.*/.*LICENSE.*")
                                || library.startsWith(file.replace(".txt", ""))));
    }

    @Test
    void theArchiveWithARuntimeNeedsNoJava() throws Exception {
        RabbitMq rabbit = RabbitMq.node();
        Outcome outcome = bash("""
        mkdir whole tools
        tar -xzf "$TARGET/$NAME"-linux-*.tar.gz --strip-components=1 -C whole
        diff -r -x runtime whole "$release"
        for tool in bash env sh mkdir ln rm mv readlink touch grep; do cp "$(type -P $tool)" tools; done
        mqsh=(env -i "PATH=$PWD/tools" "HOME=$PWD/home" "XDG_CACHE_HOME=$PWD/whole-cache" MQSH_PREPARE=wait MQSH_RESIDENT=off)
        top=$PWD/whole/bin/mqsh
        for broker in activemq artemis; do
            "${mqsh[@]}" "$top" -q serve --broker $broker -- sh -c '"$0" -q send q "$1" --create && "$0" receive q' "$top" $broker
        done
        tls=(-q -u amqps://guest:guest@localhost:%d send topic://nobody x)
        "${mqsh[@]}" "SSL_CERT_FILE=%s" "$top" "${tls[@]}" && echo trusted
        "${mqsh[@]}" "$top" "${tls[@]}" 2>&1 || echo refused
        """.formatted(rabbit.amqpsPort(), rabbit.tls("ca.pem")));
        assertThat(outcome.lines()).startsWith("activemq", "artemis", "trusted").endsWith("refused");
        assertThat(outcome.out()).contains("certificate");
    }

    @Test
    void theManPagesAreWellFormedAndTheirExamplesCanBePasted() throws Exception {
        Outcome rendered = bash("groff -man -ww -Tutf8 -P-cbou -rLL=200n \"$release\"/man/man1/*.1");
        assertThat(rendered.err()).isEmpty();
        assertThat(rendered.out())
                .contains("EXIT STATUS", "mqsh queue purge", "mqsh send orders '{\"id\": 1}' --create");
    }

    @Test
    void aUserWithAHomeKeepsAMessageAndStartsFromTheClassArchive() throws Exception {
        Outcome outcome = bash("""
                mqsh=(stranger "HOME=$PWD/home" "$PWD/links/mqsh")
                trap '"${mqsh[@]}" -q local stop' EXIT
                cd /
                "${mqsh[@]}" -q send orders "$(printf 'gr\\303\\274n \\342\\202\\254')" --create
                "${mqsh[@]}" receive orders
                "${mqsh[@]:0:2}" MQSH_JAVA_OPTS=-Xlog:class+load "${mqsh[2]}" --version | grep ' mqsh.cli.Main '
                """);
        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.lines().get(0)).isEqualTo("grün €");
        assertThat(outcome.lines().get(1)).contains("shared objects file");
    }

    @Test
    void theVendorsBrokersRunFromTheirOwnFolder() throws Exception {
        Outcome outcome = bash("""
                cd "$release"
                stranger "HOME=$OLDPWD/home" "$OLDPWD/links/mqsh" -q serve --broker activemq -- mqsh queue create orders -o json
                """);

        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.out()).contains("orders");
    }

    @Test
    void aUserWithoutAHomeRunsTheTourFromAFolderThatIsClosedToThem() throws Exception {
        Outcome outcome = bash("""
                top=$PWD
                mkdir -m 700 closed && cd closed
                stranger "HOME=$opt" "TMPDIR=$top/tmp" "$top/links/mqsh" -q run "$release/scripts/examples/tour.mqsh"
                find "$top/tmp" -name '*.jsa' -size +1
                """);
        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.out()).contains("an order from Paris", ".jsa");
    }
}
