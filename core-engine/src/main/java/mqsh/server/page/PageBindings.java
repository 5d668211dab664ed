package mqsh.server.page;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.entity.Binding;
import mqsh.topology.TopologyPhrases;

/** Lists the bindings to a queue, or to and from an exchange. */
final class PageBindings {
    private static final int MAX_ROWS = 200;
    private static final Comparator<Binding> ORDER = Comparator.comparing(Binding::source)
            .thenComparing(Binding::destination)
            .thenComparing(Binding::routingKey);

    private PageBindings() {}

    /** The first of the bindings whose names, key or arguments contain the request's {@code filter}. */
    static FieldTable list(PageRequest request) {
        VirtualHost vhost = request.asClient(Client::vhost);
        if (!request.maySeeTopology()) {
            throw ReplyCode.ACCESS_REFUSED.because("listing bindings needs a user with a management tag");
        }
        String filter = request.text("filter").toLowerCase(Locale.ROOT);
        List<Binding> all = ofChosen(request, vhost);
        List<Binding> matching = all.stream()
                .filter(binding -> filter.isEmpty() || mentions(binding, filter))
                .toList();
        List<FieldValue> rows = matching.stream()
                .sorted(ORDER)
                .limit(MAX_ROWS)
                .map(PageBindings::row)
                .toList();
        return FieldTable.builder()
                .put("total", all.size())
                .put("matching", matching.size())
                .put("bindings", new FieldValue.Array(rows))
                .build();
    }

    /** The binding that a request names by the fields of a listed row. */
    static Binding named(PageRequest request, VirtualHost vhost) {
        return vhost.bindings().from(request.text("source")).stream()
                .filter(binding -> binding.destination().equals(request.text("destination"))
                        && binding.destinationType().equals(request.text("destination_type"))
                        && binding.routingKey().equals(request.text("routing_key"))
                        && argumentsHash(binding).equals(request.text("arguments_hash")))
                .findFirst()
                .orElseThrow(() -> ReplyCode.NOT_FOUND.because("that binding no longer exists, so nothing was done"));
    }

    private static List<Binding> ofChosen(PageRequest request, VirtualHost vhost) {
        String queue = request.call().query("queue");
        if (queue != null) {
            if (vhost.queues().find(queue) == null) {
                throw vhost.queueResource(queue).notFound();
            }
            return vhost.bindings().toQueue(queue);
        }
        String exchange = vhost.exchanges().get(request.text("exchange")).name();
        return Stream.concat(vhost.bindings().toExchange(exchange).stream(), vhost.bindings().from(exchange).stream())
                .distinct()
                .toList();
    }

    private static boolean mentions(Binding binding, String lowerCase) {
        return Stream.of(
                        binding.source(),
                        binding.destination(),
                        binding.routingKey(),
                        TopologyPhrases.fields(binding.arguments()))
                .anyMatch(text -> text.toLowerCase(Locale.ROOT).contains(lowerCase));
    }

    private static FieldValue row(Binding binding) {
        return FieldTable.builder()
                .put("source", binding.source())
                .put("destination", binding.destination())
                .put("destination_type", binding.destinationType())
                .put("routing_key", binding.routingKey())
                .put("arguments", TopologyPhrases.fields(binding.arguments()))
                .put("arguments_hash", argumentsHash(binding))
                .build();
    }

    /** Tells apart the bindings that differ only in their arguments, whose types JSON would not keep. */
    private static String argumentsHash(Binding binding) {
        return UUID.nameUUIDFromBytes(
                        new FieldWriter().table(binding.arguments()).toBytes())
                .toString();
    }
}
