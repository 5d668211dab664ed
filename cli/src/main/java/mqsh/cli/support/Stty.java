package mqsh.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Reads and sets the modes of the terminal on standard input. */
public record Stty(Environment environment) {
    public record Size(int rows, int columns) {}

    /** The terminal's size, or the customary 24 by 80 if it does not tell. */
    public Size size() {
        String[] measured = run("size").split(" ", -1);
        return measured.length == 2 && !measured[0].equals("0")
                ? new Size(Integer.parseInt(measured[0]), Integer.parseInt(measured[1]))
                : new Size(24, 80);
    }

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
