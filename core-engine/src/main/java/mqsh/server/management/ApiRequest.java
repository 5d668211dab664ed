package mqsh.server.management;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.netty.handler.codec.http.HttpResponse;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import mqsh.broker.BrokerNode;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.broker.session.Declarations;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldJson;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.account.User;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Responses;
import org.jspecify.annotations.Nullable;

/** A logged-in request to the management API, with the names that its route took from the path. */
record ApiRequest(HttpCall call, User user, Map<String, String> names, SortCache sortCache) {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(FieldReader.MAX_NESTING)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    BrokerNode broker() {
        return call.loop().broker();
    }

    String name(String key) {
        return Objects.requireNonNull(names.get(key), key);
    }

    /** Whether the path has this value for the name, or has no such name. */
    boolean selects(String key, String value) {
        return names.getOrDefault(key, value).equals(value);
    }

    String exchangeName(String key) {
        return name(key).equals("amq.default") ? "" : name(key);
    }

    boolean flag(String queryName) {
        return "true".equals(call.query(queryName));
    }

    /** An empty body is an empty object. */
    DefinitionFields body() {
        try (JsonParser in = JSON.createParser(call.body())) {
            FieldValue value = in.nextToken() == null ? FieldTable.EMPTY : FieldJson.read(in);
            if (value instanceof FieldTable table && in.nextToken() == null) {
                return new DefinitionFields(table);
            }
        } catch (IOException e) {
            // The parser's message quotes the body, which may hold a password.
            throw new InvalidValueException(
                    "the body is not JSON, or is nested more than " + FieldReader.MAX_NESTING + " deep");
        }
        throw new InvalidValueException("the body must be one JSON object");
    }

    /** The body, with the {@code name} that the path gives. */
    FieldTable namedBody(String name) {
        return body().table().with("name", FieldValue.of(name));
    }

    FieldValue bodyValue() {
        FieldValue value = body().table().get("value");
        if (value == null) {
            throw new InvalidValueException("'value' is missing");
        }
        return value;
    }

    void requireOwnOr(Role role, String owner) {
        if (!owner.equals(user.name())) {
            role.require(user);
        }
    }

    /** The virtual host in the path. It is not found if the user has no access to it. */
    VirtualHost vhost() {
        VirtualHost vhost = broker().findVirtualHost(name("vhost"));
        return found(vhost != null && mayEnter(vhost) ? vhost : null);
    }

    /** The virtual host in the path, or else all that the user has access to. */
    List<VirtualHost> vhosts() {
        return names.containsKey("vhost")
                ? List.of(vhost())
                : broker().virtualHosts().stream().filter(this::mayEnter).toList();
    }

    /** A monitor sees every virtual host's totals, though not its queues. */
    List<VirtualHost> watchedVhosts() {
        return Role.MONITORING.isHeldBy(user) ? broker().virtualHosts() : vhosts();
    }

    <T> T asClient(Function<Client, T> work) {
        return call.asClient(user, vhost().name(), work);
    }

    void declare(Consumer<Declarations> change) {
        asClient(client -> {
            change.accept(client.declarations());
            return client;
        });
    }

    /** One object, with the columns that were asked for. */
    HttpResponse show(FieldTable row) {
        return Responses.json(Columns.of(call.query("columns")).select(row));
    }

    <T> HttpResponse list(List<T> items, Function<T, FieldTable> describe) {
        return new Listing<>(this, Comparator.<T>comparingInt(unused -> 0), describe).answer(items);
    }

    /** Lists the contents of the virtual hosts, sorted by virtual host and then by {@code order}. */
    <T> HttpResponse list(
            Function<VirtualHost, Stream<T>> contents, Comparator<T> order, Function<InVhost<T>, FieldTable> describe) {
        Comparator<InVhost<T>> byVhost =
                Comparator.comparing(scoped -> scoped.vhost().name());
        return new Listing<>(this, byVhost.thenComparing(InVhost::value, order), describe)
                .answer(InVhost.collect(vhosts(), contents));
    }

    /** One object, with a list of any length as one of its fields. */
    <T> HttpResponse show(FieldTable row, String listName, List<T> items, Function<T, FieldTable> describe) {
        Columns columns = Columns.of(call.query("columns"));
        Columns inList =
                columns.children().isEmpty() ? columns : columns.children().get(listName);
        return inList == null
                ? show(row)
                : JsonSteps.object(
                        (FieldTable) columns.select(row), listName, items, item -> inList.select(describe.apply(item)));
    }

    static <T> T found(@Nullable T value) {
        if (value == null) {
            throw ReplyCode.NOT_FOUND.because("Not Found");
        }
        return value;
    }

    private boolean mayEnter(VirtualHost vhost) {
        return Role.ADMINISTRATOR.isHeldBy(user) || broker().users().permission(user.name(), vhost.name()) != null;
    }
}
