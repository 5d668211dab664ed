package mqsh.cli.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import mqsh.cli.command.Contexts;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreadableFileException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import mqsh.cli.support.TextInput;
import mqsh.model.FieldTable;
import org.jspecify.annotations.Nullable;

/** The contexts in the user's file, which is read anew for each command so that a shell sees changes. */
public final class SavedContexts implements Contexts {
    private final boolean withPasswords;
    private final Predicate<Path> mayRead;
    private final boolean mayAsk;

    /** A password manager is asked once, and not for every line of a script. */
    private final Map<String, String> answers = new ConcurrentHashMap<>();

    /** With {@code withPasswords} false, targets are only for display, and no password command is run. */
    public SavedContexts(boolean withPasswords) {
        this(withPasswords, file -> true, true);
    }

    private SavedContexts(boolean withPasswords, Predicate<Path> mayRead, boolean mayAsk) {
        this.withPasswords = withPasswords;
        this.mayRead = mayRead;
        this.mayAsk = mayAsk;
    }

    /** Refuses a context whose password comes from a command, or from any other file than these. */
    public static SavedContexts readingOnly(Predicate<Path> files) {
        return new SavedContexts(true, files, false);
    }

    @Override
    public Target named(String name, Environment environment) {
        ContextFile.Content content = ContextFile.of(environment).read();
        return content.meansLocalBroker(name)
                ? Target.of(BrokerUrl.LOCAL, null)
                : target(content.named(name), environment);
    }

    @Override
    public Optional<Target> selected(Environment environment) {
        ContextFile.Content content = ContextFile.of(environment).read();
        String name = content.selected();
        return name == null ? Optional.empty() : Optional.of(target(content.named(name), environment));
    }

    private Target target(SavedContext context, Environment environment) {
        try {
            return context.target(withPasswords ? password(context.fields(), environment) : null);
        } catch (Failure failure) {
            throw failure.at("context '" + context.name() + "'");
        }
    }

    private @Nullable String password(FieldTable fields, Environment environment) {
        String variable = fields.text("password_env");
        if (variable != null) {
            return filled(environment.variables().getOrDefault(variable, ""), "the variable " + variable);
        }
        String file = fields.text("password_file");
        String command = fields.text("password_command");
        if (file != null ? !mayRead.test(environment.resolve(Path.of(file))) : command != null && !mayAsk) {
            throw new RefusedException("its password cannot be fetched here");
        }
        if (file != null) {
            try (InputStream in = Files.newInputStream(environment.resolve(Path.of(file)))) {
                return filled(firstLine(in), file);
            } catch (IOException e) {
                throw new UnreadableFileException("the password in " + file, e);
            }
        }
        return command == null ? null : answers.computeIfAbsent(command, unused -> ask(command, environment));
    }

    /** Standard input may be a message's body, so the command gets none; one that prompts uses the terminal itself. */
    private static String ask(String command, Environment environment) {
        try {
            Process process = environment
                    .process(List.of("sh", "-c", command))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            process.getOutputStream().close();
            String password = firstLine(process.getInputStream());
            int status = process.onExit().join().exitValue();
            if (status != 0) {
                throw new UsageException("the password command ended with status " + status);
            }
            return filled(password, "the password command's output");
        } catch (IOException e) {
            throw new UnreadableFileException("the password command's output", e);
        }
    }

    private static String firstLine(InputStream in) throws IOException {
        return new String(TextInput.asUtf8(in).readAllBytes(), UTF_8)
                .lines()
                .findFirst()
                .orElse("");
    }

    private static String filled(String password, String source) {
        if (password.isEmpty()) {
            throw new UsageException("there is no password in " + source);
        }
        return password;
    }
}
