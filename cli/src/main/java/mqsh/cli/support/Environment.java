package mqsh.cli.support;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;

/** The variables and the folder that a command runs in. Commands read these, never the process's own. */
public record Environment(Map<String, String> variables, Path workingDirectory) {
    /** The launcher sets LC_ALL so that Java reads arguments as UTF-8; child processes get the user's own back. */
    public static Environment ofProcess() {
        Map<String, String> variables = new HashMap<>(System.getenv());
        String locale = System.getProperty("mqsh.locale");
        if (locale != null) {
            variables.compute("LC_ALL", (name, ours) -> locale.isEmpty() ? null : locale);
        }
        return new Environment(variables, Path.of("").toAbsolutePath());
    }

    /** One of mqsh's own variables. An empty value is a mistake in a script, so it never falls back to a default. */
    public @Nullable String setting(String name) {
        String value = variables.get(name);
        if (value != null && value.isBlank()) {
            throw new UsageException(name + " is set but empty. Give it a value, or unset it");
        }
        return value;
    }

    /** With one variable set or, for null, unset. */
    public Environment with(String name, @Nullable String value) {
        Map<String, String> changed = new HashMap<>(variables);
        changed.compute(name, (unused, old) -> value);
        return new Environment(changed, workingDirectory);
    }

    public Path resolve(Path path) {
        return workingDirectory.resolve(path);
    }

    /** For what the user sets up, such as contexts. */
    public Path configDirectory() {
        return directory("XDG_CONFIG_HOME", ".config");
    }

    /** For what mqsh keeps by itself, such as the local broker's data and the shell's history. */
    public Path stateDirectory() {
        return directory("XDG_STATE_HOME", ".local/state");
    }

    /** A child process that inherits this environment. */
    public ProcessBuilder process(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(workingDirectory.toFile());
        builder.environment().clear();
        builder.environment().putAll(variables);
        return builder;
    }

    private Path directory(String xdgVariable, String underHome) {
        String home = setting("MQSH_HOME");
        if (home != null) {
            return workingDirectory.resolve(home);
        }
        String xdg = variables.getOrDefault(xdgVariable, "");
        return xdg.isEmpty()
                ? Path.of(variables.getOrDefault("HOME", System.getProperty("user.home")), underHome, "mqsh")
                : Path.of(xdg, "mqsh");
    }
}
