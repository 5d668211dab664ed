package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import mqsh.cli.testing.Cli;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A format's library is loaded only for a body that is in that format. */
class LibraryLoadingIT {
    @Test
    void jsonLoadsNoneOfThem(@TempDir Path home) throws Exception {
        Files.writeString(home.resolve("script"), """
                send q '{"id": 1}' --create
                send q --file packed
                peek q --where '.json.id == 1' -o text
                """);
        Files.write(home.resolve("packed"), Compression.GZIP.pack("{\"id\": 1}".getBytes(UTF_8)));

        Cli.in(home)
                .on("mem:")
                .bash("MQSH_JAVA_OPTS=-Xlog:class+load:file=loaded mqsh run script")
                .assertOk();

        assertThat(Files.readString(home.resolve("loaded")))
                .contains(Compression.class.getName())
                .doesNotContain(
                        " org.msgpack.",
                        ".dataformat.cbor.",
                        " com.google.protobuf.",
                        " kotlin.",
                        " org.apache.avro.",
                        " org.apache.commons.compress.",
                        " org.tukaani.",
                        " io.airlift.",
                        " org.brotli.",
                        ".xerces.");
    }
}
