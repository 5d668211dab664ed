package mqsh.server.http;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;

/** Something in a listing, with the virtual host that holds it. */
record Scoped<T>(VirtualHost vhost, T value) {
    static <T> List<Scoped<T>> collect(List<VirtualHost> vhosts, Function<VirtualHost, Stream<T>> contents) {
        return vhosts.stream()
                .flatMap(vhost -> contents.apply(vhost).map(value -> new Scoped<>(vhost, value)))
                .toList();
    }

    FieldTable.Builder row(FieldTable fields) {
        return fields.toBuilder().put("vhost", vhost.name());
    }
}
