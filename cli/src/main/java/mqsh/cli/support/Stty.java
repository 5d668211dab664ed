package mqsh.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Reads and sets the modes of the terminal on standard input. */
public record Stty(Environment environment) {
    /** What stty printed; empty if standard input is no terminal. */
    public String run(String... arguments) {
        List<String> command = new ArrayList<>(List.of("stty"));
        command.addAll(List.of(arguments));
        try {
            Process stty = environment
                    .process(command)
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (InputStream said = stty.getInputStream()) {
                return new String(said.readAllBytes(), UTF_8).strip();
            }
        } catch (IOException noStty) {
            return "";
        }
    }
}
