package mqsh.cli.context;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.tls.TlsFiles;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.driver.url.PastedUrl;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Json;
import mqsh.cli.support.Secrets;
import mqsh.cli.support.Words;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** One context, as its fields stand in the file. */
record SavedContext(String name, FieldTable fields) {
    static final List<String> TEXTS = List.of(
            "url",
            "vhost",
            "api",
            "password_env",
            "password_file",
            "password_command",
            "ca_file",
            "cert_file",
            "key_file");

    SavedContext {
        List<String> known = new ArrayList<>(TEXTS);
        known.addAll(List.of("read_only", "connect_timeout_ms", "options"));
        requireKnown(fields, known);
        DefinitionFields checked = new DefinitionFields(fields);
        checked.text("url");
        for (String text : TEXTS) {
            checked.text(text, "");
        }
        checked.flag("read_only", false);
        checked.integer("connect_timeout_ms", 0);
        checked.table("options");
    }

    /** A misspelt {@code read_only} must not pass for a context that may write. */
    static void requireKnown(FieldTable table, List<String> known) {
        for (String field : table.entries().keySet()) {
            if (!known.contains(field)) {
                throw new InvalidValueException("'" + field + "' is none of " + String.join(", ", known));
            }
        }
    }

    boolean readOnly() {
        return new DefinitionFields(fields).flag("read_only", false);
    }

    BrokerUrl url() {
        return PastedUrl.parse(new DefinitionFields(fields).text("url"));
    }

    /** A password that is given serves the API too, where its URL names the same user and no password. */
    Target target(@Nullable String password) {
        BrokerUrl url = url();
        String apiText = fields.text("api");
        BrokerUrl api = apiText == null ? null : BrokerUrl.parse(apiText);
        if (password != null) {
            url = url.withLogin(url.user(), password);
            if (api != null
                    && api.password() == null
                    && api.user() != null
                    && api.user().equals(url.user())) {
                api = api.withLogin(api.user(), password);
            }
        }
        long timeout =
                new DefinitionFields(fields).integer("connect_timeout_ms", Target.DEFAULT_CONNECT_TIMEOUT.toMillis());
        return new Target(
                url,
                fields.text("vhost"),
                api,
                new TlsFiles(file("ca_file"), file("cert_file"), file("key_file")),
                Duration.ofMillis(timeout),
                options(),
                name,
                readOnly());
    }

    /** For showing, so without any password. */
    ObjectNode describe(boolean selected) {
        ObjectNode row = Json.object().put("name", name).put("selected", selected);
        for (String field : TEXTS) {
            String text = fields.text(field);
            if (text != null) {
                row.put(field, Words.withoutPasswords(text));
            }
        }
        options().given().forEach((option, values) -> {
            ArrayNode shown = row.withObjectProperty("options").putArray(option.flag());
            values.forEach(value -> shown.add(Secrets.hidden(option.flag(), value, "***")));
        });
        return row.put("read_only", readOnly());
    }

    private @Nullable Path file(String field) {
        String text = fields.text(field);
        return text == null ? null : Path.of(text);
    }

    private DriverOptions options() {
        Map<DriverOption, List<String>> given = new HashMap<>();
        for (var option : fields.table("options").entries().entrySet()) {
            DriverOption known = Stream.of(DriverOption.values())
                    .filter(candidate -> candidate.flag().equals(option.getKey()))
                    .findFirst()
                    .orElseThrow(() -> new UsageException("context '" + name + "' has the unknown option "
                            + option.getKey() + ". Upgrade mqsh, or add the context again"));
            given.put(
                    known,
                    option.getValue() instanceof FieldValue.Array values
                            ? values.texts()
                            : List.of(option.getValue().toString()));
        }
        return new DriverOptions(given);
    }
}
