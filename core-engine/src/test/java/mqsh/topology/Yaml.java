package mqsh.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import mqsh.model.Definitions;

/** Definitions written in a test. */
public final class Yaml {
    private Yaml() {}

    public static Definitions definitions(String text) {
        return Definitions.parse(text.getBytes(UTF_8)).withDefaultVhost("/");
    }

    public static Topology topology(String text) {
        return Topology.of(definitions(text), "/");
    }
}
