package mqsh.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import mqsh.cli.support.Json;

/** A launcher as a user has it, with a cache and so a resident process of its own, which ends with the benchmark. */
record Installed(Lab lab, Path launcher, Map<String, String> variables) {
    static Installed fromArchive(Lab lab, Map<String, String> variables) throws Exception {
        lab.run(lab.command(
                "sh",
                "-ec",
                "mkdir release && tar -xzf \"$0\"/mqsh-*.[0-9].tar.gz --strip-components=1 -C release",
                Path.of("cli/target").toAbsolutePath().toString()));
        return new Installed(lab, lab.folder.resolve("release/bin/mqsh"), variables).prepared();
    }

    static Installed fromCheckout(Lab lab, Map<String, String> variables) throws Exception {
        return new Installed(lab, Path.of("scripts/mqsh").toAbsolutePath(), variables).prepared();
    }

    static Map<String, String> variablesFor(BenchTarget broker) {
        return Map.of("MQSH_URL", broker.url(), "MQSH_API", broker.api());
    }

    private Installed prepared() throws Exception {
        lab.closeLater(() -> lab.run(cold("local stop")));
        lab.run(warm("completion bash --names context"));
        lab.run(warm("completion bash --names context"));
        for (int tries = 0; residentPid() == 0; tries++) {
            if (tries == 100) {
                throw new IllegalStateException("No resident process started for " + launcher);
            }
        }
        return this;
    }

    Installed with(Map<String, String> others) {
        return new Installed(lab, launcher, others);
    }

    /** @param line arguments with a space between them */
    ProcessBuilder warm(String line) {
        ProcessBuilder builder = lab.mqsh(line.split(" ", -1));
        builder.command().set(0, launcher.toString());
        builder.environment().putAll(variables);
        builder.environment().remove("MQSH_RESIDENT");
        builder.environment().put("XDG_CACHE_HOME", lab.folder.resolve("cache").toString());
        builder.environment().merge("PATH", launcher.getParent().toString(), (path, own) -> own + ":" + path);
        return builder;
    }

    ProcessBuilder cold(String line) {
        ProcessBuilder builder = warm(line);
        builder.environment().put("MQSH_RESIDENT", "off");
        return builder;
    }

    /** Any program, for which {@code mqsh} is this launcher. */
    ProcessBuilder program(String... command) {
        return warm("").command(List.of(command));
    }

    /** 0 if there is none. */
    long residentPid() throws Exception {
        Path status = lab.folder.resolve("status.json");
        lab.run(cold("local status -o json").redirectOutput(status.toFile()));
        return Json.mapper().readTree(status.toFile()).path("resident_pid").asLong();
    }
}
