package mqsh.server.management;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;

/** Something in a listing, with the virtual host that holds it. */
record InVhost<T>(VirtualHost vhost, T value) {
    static <T> List<InVhost<T>> collect(List<VirtualHost> vhosts, Function<VirtualHost, Stream<T>> contents) {
        return vhosts.stream()
                .flatMap(vhost -> contents.apply(vhost).map(value -> new InVhost<>(vhost, value)))
                .toList();
    }

    FieldTable.Builder row(FieldTable fields) {
        return fields.toBuilder().put("vhost", vhost.name());
    }
}
