package mqsh.cli.resident;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import mqsh.cli.command.ParsedLine;
import mqsh.cli.command.Session;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.tls.TlsFiles;
import mqsh.cli.local.LocalBroker;
import mqsh.cli.output.Console;
import mqsh.cli.resident.BriefCommands.Trait;
import mqsh.cli.shell.CompletionCommand;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Version;
import org.jspecify.annotations.Nullable;

/**
 * The result of checking that a line would behave in the resident process exactly as in a JVM of its own.
 *
 * @param login all that goes into a connection for it; null if it may not share one
 */
record CommandNeeds(
        boolean readsInput, boolean watchesReader, @Nullable List<Object> login) {
    static CommandNeeds of(ParsedLine line, Session session) throws IOException {
        Set<Trait> traits = BriefCommands.traits(line);
        if (traits == null) {
            throw new Declined("not brief");
        }
        if (line.action() instanceof CompletionCommand completion) {
            ParsedLine listing = session.withDefaults(line.options()).parse(completion.listing(), new Cancellation());
            CommandNeeds admission = of(listing, session);
            listing.drop();
            return admission;
        }
        Console console = session.console();
        Declined.unless(
                !(traits.contains(Trait.ASKS) && console.inIsTerminal() && console.errIsTerminal()), "it may ask");
        Environment environment = session.environment();
        List<String> values = line.values();
        filesAmong(values, environment);
        List<Object> login = traits.contains(Trait.NO_BROKER) ? List.of() : login(line.target(), environment);
        return new CommandNeeds(
                traits.contains(Trait.READS) || line.action().readsInput() || values.contains("-"),
                traits.contains(Trait.WAITS),
                traits.contains(Trait.SHARES) ? login : null);
    }

    private static @Nullable List<Object> login(Target target, Environment environment) throws IOException {
        Declined.unless(BriefCommands.reaches(target), "its broker");
        if (target.url().scheme().equals("local")) {
            Declined.unless(
                    new LocalBroker(environment)
                            .running()
                            .filter(state -> state.build().equals(Version.build()))
                            .isPresent(),
                    "it would start the local broker");
        }
        TlsFiles tls = target.tls();
        List<String> named = new ArrayList<>(target.url().query().values());
        Stream.of(tls.ca(), tls.certificate(), tls.key())
                .filter(Objects::nonNull)
                .forEach(file -> named.add(file.toString()));
        List<String> stamps =
                filesAmong(named, environment).stream().map(PlainFiles::stamp).toList();
        Map<String, String> settings = new TreeMap<>(environment.variables());
        settings.keySet().removeIf(name -> !name.startsWith("MQSH_") && !name.equals("SSL_CERT_FILE"));
        return BriefCommands.isAmqp(target)
                ? List.of(target, stamps, settings, environment.stateDirectory(), environment.workingDirectory())
                : null;
    }

    /** Any value may name a file, so this declines if one names a special or a large file. */
    private static List<Path> filesAmong(List<String> values, Environment environment) throws Declined {
        List<Path> files = new ArrayList<>();
        for (String value : values) {
            try {
                files.add(environment.resolve(Path.of(value)));
            } catch (InvalidPathException ignored) {
                // Then nothing can open it.
            }
        }
        Declined.unless(files.stream().allMatch(PlainFiles::isPlain), "a special file");
        return files;
    }
}
