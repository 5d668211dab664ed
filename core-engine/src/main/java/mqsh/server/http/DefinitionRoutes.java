package mqsh.server.http;

import io.netty.handler.codec.http.FullHttpResponse;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mqsh.broker.DefinitionsExport;
import mqsh.broker.DefinitionsImport;
import mqsh.broker.GlobalParameters;
import mqsh.model.Definitions;
import mqsh.model.DefinitionsWriter;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Parameter;
import mqsh.model.Section;

/** Exporting and importing definitions, global parameters, and the kinds of definition that the broker lacks. */
final class DefinitionRoutes {
    private static final String ALL = "definitions all-configuration definitions/:vhost";
    private static final String GLOBAL = "global-parameters/:name";
    private static final Set<Section<?>> OF_ONE_VHOST = Set.of(
            Section.PARAMETERS,
            Section.POLICIES,
            Section.OPERATOR_POLICIES,
            Section.EXCHANGES,
            Section.QUEUES,
            Section.BINDINGS);

    private DefinitionRoutes() {}

    static void addTo(Routes routes, Consumer<String> notices) {
        routes.open(Role.ADMINISTRATOR)
                .get(ALL, DefinitionRoutes::export)
                .post(ALL, request -> {
                    DefinitionsImport.allOrNothing(request.broker(), document(request))
                            .forEach(notices);
                    return Routes.done();
                })
                .put("vhost-limits/:vhost/:name user-limits/:user/:name", request -> {
                    throw DefinitionsImport.unsupportedParameter(
                            request.call().path().get(1));
                });
        routes.open(Role.POLICYMAKER)
                .get(
                        "global-parameters",
                        request ->
                                request.list(request.broker().globalParameters().all(), Parameter::toTable))
                .get(
                        GLOBAL,
                        request -> request.show(ApiRequest.found(
                                        request.broker().globalParameters().find(request.name("name")))
                                .toTable()))
                .put(GLOBAL, DefinitionRoutes::putGlobal)
                .delete(
                        GLOBAL,
                        request -> Routes.removed(
                                request.broker().globalParameters().delete(request.name("name"))))
                .get("parameters parameters/:component parameters/:component/:vhost", DefinitionRoutes::none)
                .get("parameters/:component/:vhost/:name", request -> Responses.notFound())
                .delete("parameters/:component/:vhost/:name", request -> Responses.notFound())
                .put("parameters/:component/:vhost/:name", request -> {
                    throw DefinitionsImport.unsupportedParameter(request.name("component"));
                });
        routes.open(Role.MANAGEMENT)
                .get(
                        "vhost-limits vhost-limits/:vhost user-limits user-limits/:user feature-flags extensions",
                        DefinitionRoutes::none);
    }

    private static FullHttpResponse none(ApiRequest request) {
        return Responses.jsonArray(Stream.empty());
    }

    private static FullHttpResponse export(ApiRequest request) {
        if (request.names().containsKey("vhost")) {
            return Responses.json(DefinitionsWriter.toTable(DefinitionsExport.of(request.vhost())));
        }
        FieldTable.Builder document = FieldTable.builder();
        // Clients expect every list, even an empty one.
        Section.ALL.stream()
                .filter(section -> !section.equals(Section.OPERATOR_POLICIES))
                .forEach(section -> document.put(section.key(), new FieldValue.Array(List.of())));
        return Responses.json(document.putAll(DefinitionsWriter.toTable(DefinitionsExport.of(request.broker())))
                .build());
    }

    /** An import into one virtual host takes only what can live in one, whichever host the entries name. */
    private static Definitions document(ApiRequest request) {
        Definitions given = Definitions.parse(request.call().body());
        if (!request.names().containsKey("vhost")) {
            return given;
        }
        Definitions.Builder moved = Definitions.builder().header(given.header());
        String vhost = request.vhost().name();
        OF_ONE_VHOST.forEach(section -> move(given, section, vhost, moved));
        return moved.build();
    }

    private static <T> void move(Definitions given, Section<T> section, String vhost, Definitions.Builder moved) {
        given.items(section).forEach(item -> moved.add(section, item.in(vhost)));
    }

    private static FullHttpResponse putGlobal(ApiRequest request) {
        FieldValue value = request.body().table().get("value");
        if (value == null) {
            throw new InvalidValueException("'value' is missing");
        }
        GlobalParameters parameters = request.broker().globalParameters();
        boolean existed = parameters.find(request.name("name")) != null;
        parameters.put(new Parameter("", request.name("name"), value));
        return Routes.stored(existed);
    }
}
