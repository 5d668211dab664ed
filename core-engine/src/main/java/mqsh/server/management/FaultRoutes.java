package mqsh.server.management;

import io.netty.handler.codec.http.HttpResponse;
import java.util.Locale;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Faults;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.server.http.Responses;

/** Fault injection, below {@code /api/mqsh}, which RabbitMQ does not have. Each response lists the active faults. */
final class FaultRoutes {
    private FaultRoutes() {}

    static void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT).get("mqsh/faults", request -> Responses.json(state(request)));
        routes.open(Role.ADMINISTRATOR)
                .post("mqsh/faults/:name", FaultRoutes::inject)
                .delete("mqsh/faults", request -> {
                    request.broker().faults().clear();
                    return Responses.json(state(request));
                });
    }

    private static HttpResponse inject(ApiRequest request) {
        Faults faults = request.broker().faults();
        DefinitionFields body = request.body();
        FieldTable.Builder answer = FieldTable.builder();
        switch (request.name("name")) {
            case "drop" -> answer.put("dropped", faults.dropConnections());
            case "nack" -> faults.set(Faults.Kind.NACK, rule(body));
            case "delay" -> faults.set(Faults.Kind.DELAY, rule(body));
            case "duplicate" -> faults.set(Faults.Kind.DUPLICATE, rule(body));
            case "block" -> faults.block(body.integer("ms", Faults.UNTIL_CLEARED));
            case "advance" -> faults.advanceClock(body.integer("ms", 0));
            default -> throw ReplyCode.NOT_FOUND.because("no such fault");
        }
        return Responses.json(answer.putAll(state(request)).build());
    }

    private static Faults.Rule rule(DefinitionFields body) {
        return new Faults.Rule(
                body.integer("count", Faults.UNTIL_CLEARED),
                body.table().get("key") == null ? null : body.text("key"),
                body.integer("ms", 0));
    }

    private static FieldTable state(ApiRequest request) {
        Faults faults = request.broker().faults();
        FieldTable.Builder state = FieldTable.builder();
        faults.rules().forEach((kind, rule) -> state.put(kind.name().toLowerCase(Locale.ROOT), describe(kind, rule)));
        return state.put("blocked", faults.isBlocking())
                .put("clock_ahead_ms", request.broker().timers().aheadMillis())
                .build();
    }

    private static FieldTable describe(Faults.Kind kind, Faults.Rule rule) {
        FieldTable.Builder fields = FieldTable.builder().put("key", rule.key());
        if (rule.count() != Faults.UNTIL_CLEARED) {
            fields.put("count", rule.count());
        }
        if (kind == Faults.Kind.DELAY) {
            fields.put("ms", rule.delayMillis());
        }
        return fields.build();
    }
}
