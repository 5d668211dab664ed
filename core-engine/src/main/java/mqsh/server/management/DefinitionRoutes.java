package mqsh.server.management;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.handler.codec.http.HttpResponse;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import mqsh.broker.DefinitionsExport;
import mqsh.model.Definitions;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.definitions.DefinitionsWriter;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import org.jspecify.annotations.Nullable;

/** Exporting and importing definitions. */
final class DefinitionRoutes {
    private static final String ALL = "definitions all-configuration definitions/:vhost";
    private static final Set<Section<?>> OF_ONE_VHOST = Set.of(
            Section.PARAMETERS,
            Section.POLICIES,
            Section.OPERATOR_POLICIES,
            Section.EXCHANGES,
            Section.QUEUES,
            Section.BINDINGS);

    private static final List<Section<?>> LONG = List.of(Section.EXCHANGES, Section.QUEUES, Section.BINDINGS);

    private DefinitionRoutes() {}

    static void addTo(Routes routes, Consumer<String> notices) {
        Imports imports = new Imports(notices);
        routes.open(Role.ADMINISTRATOR).get(ALL, DefinitionRoutes::export).post(ALL, request -> {
            String vhost =
                    request.names().containsKey("vhost") ? request.vhost().name() : null;
            byte[] body = request.call().body();
            request.call().hold(body.length);
            return imports.answer(request.call().loop(), () -> document(body, vhost));
        });
    }

    /** The lists that grow with a topology are written in steps. */
    private static HttpResponse export(ApiRequest request) {
        boolean whole = !request.names().containsKey("vhost");
        Definitions all = whole ? DefinitionsExport.of(request.broker()) : DefinitionsExport.of(request.vhost());
        FieldTable.Builder document = FieldTable.builder();
        // Clients expect every list, even an empty one.
        Section.ALL.stream()
                .filter(section -> whole && !section.equals(Section.OPERATOR_POLICIES))
                .forEach(section -> document.put(section.key(), new FieldValue.Array(List.of())));
        document.putAll(DefinitionsWriter.toTable(all.filter((section, item) -> !LONG.contains(section))));
        LONG.forEach(section -> document.put(section.key(), (FieldValue) null));
        JsonSteps json = new JsonSteps()
                .once(JsonGenerator::writeStartObject)
                .once(out -> JsonSteps.write(out, document.build()));
        LONG.forEach(section -> append(json, all, section));
        return json.once(JsonGenerator::writeEndObject);
    }

    private static <T> void append(JsonSteps json, Definitions all, Section<T> section) {
        record Named<T>(String names, Item<T> item) {}
        PriorityQueue<Named<T>> rest = new PriorityQueue<>(Comparator.comparing(Named::names));
        json.each(
                        all.items(section),
                        (item, out) -> rest.add(new Named<>(
                                item.vhost() + "\0" + String.join("\0", section.namesOf(item.value())), item)))
                .once(out -> out.writeArrayFieldStart(section.key()))
                .repeat(
                        () -> !rest.isEmpty(),
                        out -> FieldJson.write(
                                out, section.toTable(rest.remove().item())))
                .once(JsonGenerator::writeEndArray);
    }

    /** An import into one virtual host moves all entries there, and leaves out global ones such as users. */
    private static Definitions document(byte[] body, @Nullable String vhost) {
        Definitions given = Definitions.parse(body);
        if (vhost == null) {
            return given;
        }
        Definitions.Builder moved = Definitions.builder().header(given.header());
        OF_ONE_VHOST.forEach(section -> move(given, section, vhost, moved));
        return moved.build();
    }

    private static <T> void move(Definitions given, Section<T> section, String vhost, Definitions.Builder moved) {
        given.items(section).forEach(item -> moved.add(section, item.in(vhost)));
    }
}
