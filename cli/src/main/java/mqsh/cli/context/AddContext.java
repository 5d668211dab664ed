package mqsh.cli.context;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import mqsh.cli.command.Action;
import mqsh.cli.command.GlobalOptions;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.tls.TlsFiles;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Result;
import mqsh.cli.support.Environment;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "add",
        description = "Save a broker under a name, with its --vhost, --api and TLS options.",
        footer = {
            "mqsh context add dev amqp://app@localhost/shop --password-env SHOP_PASSWORD",
            "mqsh context add prod amqps://ops@mq1/shop --password-command 'pass show mq/prod' --read-only"
        })
final class AddContext implements Action.Reads {
    @Parameters(index = "0", paramLabel = "NAME", description = "Letters, digits, dots, dashes and underscores.")
    private String name;

    @Parameters(index = "1", arity = "0..1", paramLabel = "URL", description = "The broker; or give it with --url.")
    private @Nullable String url;

    @Option(names = "--password-env", paramLabel = "VARIABLE", description = "The password is in this variable.")
    private @Nullable String variable;

    @Option(names = "--password-file", paramLabel = "FILE", description = "The password is this file's first line.")
    private @Nullable Path file;

    @Option(
            names = "--password-command",
            paramLabel = "COMMAND",
            description = "The password is the first line that this shell command prints.")
    private @Nullable String command;

    @Option(names = "--read-only", description = "Refuse every command that sends, consumes or changes something.")
    private boolean readOnly;

    @Option(names = "--force", description = "Replace a context of that name.")
    private boolean force;

    @Override
    public void run(Invocation invocation) {
        if (!name.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.-]*")) {
            throw new UsageException(
                    "a context's name comes first, and has only letters, digits, dots, dashes and underscores");
        }
        SavedContext context = new SavedContext(name, fields(invocation));
        checkPassword(context.url());
        // It fails on a scheme that no driver knows.
        invocation.session().connections().driver(context.target(null));
        ContextFile store = ContextFile.of(invocation.environment());
        store.update(content -> {
            if (!force && content.contexts().containsKey(name)) {
                throw new RefusedException("context '" + name + "' exists. To replace it, add --force");
            }
            return content.with(context);
        });
        if (context.url().password() != null) {
            invocation
                    .notices()
                    .info("The password is kept in " + store.path()
                            + ", which only you can read. To keep it elsewhere, see: mqsh context add --help");
        }
        invocation
                .out()
                .result(Result.of("Added context '" + name + "'. To select it: mqsh context use " + name)
                        .with("name", name));
    }

    /** Uses only the options on this line, since those of an enclosing shell belong to another broker. */
    private FieldTable fields(Invocation invocation) {
        GlobalOptions options = invocation.options().asTyped();
        if ((url == null) == (options.url() == null)) {
            throw new UsageException(
                    "give the broker's URL once: mqsh context add " + name + " amqp://USER@HOST/VHOST");
        }
        TlsFiles tls = options.tls(invocation.environment());
        FieldTable.Builder fields = FieldTable.builder()
                .put("url", url == null ? options.url() : url)
                .put("vhost", options.vhost())
                .put("api", options.api())
                .put("password_env", variable)
                .put(
                        "password_file",
                        text(file == null ? null : invocation.environment().resolve(file)))
                .put("password_command", command)
                .put("ca_file", text(tls.ca()))
                .put("cert_file", text(tls.certificate()))
                .put("key_file", text(tls.key()));
        fields.build().entries().forEach((field, value) -> {
            if (value.toString().isBlank()) {
                throw new UsageException(
                        "--" + field.replace('_', '-') + " is empty. Give it a value, or leave it out");
            }
        });
        Duration connectTimeout = options.connectTimeout();
        if (connectTimeout != null) {
            fields.put("connect_timeout_ms", connectTimeout.toMillis());
        }
        if (!options.driverOptions().given().isEmpty()) {
            fields.put("options", driverOptions(options.driverOptions(), invocation.environment()));
        }
        return fields.put("read_only", readOnly).build();
    }

    /** A context is used from any folder, so its paths are absolute. */
    private static FieldTable driverOptions(DriverOptions options, Environment environment) {
        FieldTable.Builder table = FieldTable.builder();
        options.given()
                .forEach((option, values) -> table.put(
                        option.flag(),
                        FieldValue.ofTexts(values.stream()
                                .map(value -> option == DriverOption.JAR
                                        ? environment.resolve(Path.of(value)).toString()
                                        : value)
                                .toList())));
        return table.build();
    }

    private void checkPassword(BrokerUrl broker) {
        long sources =
                Stream.of(variable, file, command).filter(Objects::nonNull).count();
        if (sources + (broker.password() == null ? 0 : 1) > 1) {
            throw new UsageException("the password is given twice. Keep one of the URL's and the --password options");
        }
        if (sources > 0 && broker.user() == null) {
            throw new UsageException("a password needs a user in the URL, as in amqp://USER@HOST");
        }
        if (variable != null && !variable.matches("[A-Za-z_]\\w*")) {
            throw new UsageException("--password-env takes the name of a variable, without its $");
        }
    }

    private static @Nullable String text(@Nullable Path path) {
        return path == null ? null : path.toString();
    }
}
