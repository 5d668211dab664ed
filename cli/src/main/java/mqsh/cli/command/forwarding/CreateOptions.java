package mqsh.cli.command.forwarding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.admin.ApiResource;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.TypedText;
import mqsh.cli.pipeline.input.Input;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.entity.Parameter;
import mqsh.topology.forward.ForwardingEnd;
import mqsh.topology.forward.ForwardingFaults;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code shovel create} and {@code federation create} share. */
final class CreateOptions {
    @Option(
            names = "--arg",
            paramLabel = "KEY=VALUE",
            description = "Any other RabbitMQ setting, such as reconnect-delay=5.")
    private List<String> settings = new ArrayList<>();

    @Option(names = "--replace", description = "Replace it if it exists with other settings.")
    private boolean replace;

    @Option(names = "--force", description = "Do not ask, even if messages could be lost.")
    private boolean force;

    /** Merges the settings from the options with those from {@code --arg}, and refuses a conflict. */
    FieldTable completed(FieldTable.Builder fromOptions) {
        FieldTable given = fromOptions.build();
        FieldTable more = TypedText.table(
                "--arg",
                settings,
                (key, text) -> text.matches("-?\\d{1,18}") && !key.matches(".*(queue|exchange|key|tag|name|address)")
                        ? TypedText.value(FieldType.LONG, text)
                        : text.matches("true|false") ? FieldValue.of(text.equals("true")) : FieldValue.of(text));
        for (String key : more.entries().keySet()) {
            if (given.get(key) != null) {
                throw new UsageException("--arg sets '" + key + "', which the other options decide. Leave it out");
            }
        }
        return FieldTable.builder()
                .put("ack-mode", "on-confirm")
                .putAll(given)
                .putAll(more)
                .build();
    }

    /**
     * Creates the shovel or upstream. Returns false if an identical one exists. Each of the {@code risks} completes a
     * sentence that begins with its name.
     */
    boolean create(ForwardingAdmin forwarder, ApiResource named, FieldTable wanted, Supplier<List<String>> risks) {
        Optional<FieldTable> current = named.find().map(row -> Json.table(row.path("value")));
        if (current.isPresent() && current.get().canonical().equals(wanted.canonical())) {
            return false;
        }
        if (current.isPresent() && !replace) {
            throw new RefusedException(named + " exists with other settings. To change it, add --replace");
        }
        Parameter parameter = new Parameter(forwarder.all().kind().component(), named.name(), wanted);
        List<String> all = new ArrayList<>(risks.get());
        all.addAll(ForwardingFaults.of(parameter, forwarder.ownAddresses()));
        all.add(current.isPresent() && !force ? forwarder.riskOfStopping(named) : "");
        all.remove("");
        if (!force && !all.isEmpty()) {
            forwarder
                    .invocation()
                    .confirm(named + " " + String.join("; and it ", all), current.isPresent() ? "Replace" : "Create");
        }
        forwarder.put(named, wanted);
        return true;
    }

    /**
     * The URI that one of three options gives.
     *
     * @param option the first of them, such as {@code --src-uri}
     */
    static String uri(
            String option, @Nullable String uri, @Nullable String file, @Nullable String vhost, Invocation invocation) {
        if (Stream.of(uri, file, vhost).filter(Objects::nonNull).count() > 1) {
            throw new UsageException("give only one of " + option + ", " + option + "-file and the virtual host");
        }
        String given = uri;
        if (file != null) {
            try (Input input = Input.open(file, true, invocation.console(), invocation.environment())) {
                given = new String(input.readAll(invocation.cancellation()), UTF_8).strip();
            }
        }
        if (given == null) {
            // Without a host, the broker connects to itself and needs no password.
            return "amqp:///"
                    + BrokerUrl.encode(
                            requireNonNullElse(vhost, invocation.management().vhost()));
        }
        if (!given.matches("amqps?://\\S*")
                || !ForwardingEnd.at(FieldValue.of(given), Set.of()).isReadable()) {
            throw new UsageException(
                    option
                            + " takes one URI such as amqp://USER:PASSWORD@HOST/VHOST. In a password, write / as %2F, ? as %3F and @ as %40");
        }
        return given;
    }
}
