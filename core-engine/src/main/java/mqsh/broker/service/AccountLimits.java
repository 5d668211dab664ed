package mqsh.broker.service;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Parameter;

/** The limits that an administrator has set on each virtual host, or on each user. A negative one is no limit. */
public final class AccountLimits {
    private static final String CONNECTIONS = "max-connections";
    private static final String QUEUES = "max-queues";
    private static final String CHANNELS = "max-channels";

    private final DefinitionCatalog catalog;
    private final Kind kind;
    private final List<String> known;
    private final Map<String, FieldTable> byName = new TreeMap<>();

    AccountLimits(DefinitionCatalog catalog, Kind kind) {
        this.catalog = catalog;
        this.kind = kind;
        this.known = List.of(CONNECTIONS, kind == Kind.VHOST_LIMITS ? QUEUES : CHANNELS);
    }

    public FieldTable of(String name) {
        return byName.getOrDefault(name, FieldTable.EMPTY);
    }

    /** The limits as a runtime parameter; empty if no limit is set. */
    public List<Parameter> asParameters(String vhost) {
        return of(vhost).isEmpty() ? List.of() : List.of(new Parameter(Parameter.VHOST_LIMITS, "limits", of(vhost)));
    }

    /** Replaces all the limits of that virtual host or user. Connections and queues that already exceed them stay. */
    public void put(String name, FieldTable limits) {
        limits.entries().forEach((limit, value) -> {
            if (!known.contains(limit) || !(value instanceof FieldValue.Integral)) {
                throw ReplyCode.PRECONDITION_FAILED.because("the limits are " + String.join(" and ", known)
                        + ", each a whole number, not " + limit + " = " + value);
            }
        });
        FieldTable stored =
                FieldTable.builder().put("name", name).put("value", limits).build();
        if (limits.isEmpty()) {
            catalog.remove(kind, "", stored);
            byName.remove(name);
        } else {
            catalog.put(kind, "", stored);
            byName.put(name, limits);
        }
    }

    public void restore(FieldTable stored) {
        put(new DefinitionFields(stored).text("name"), stored.table("value"));
    }

    /** Throws if the connection limit is reached. {@code refusal} is the start of the error's text. */
    public void checkConnections(String name, LongSupplier open, String refusal) {
        check(name, CONNECTIONS, ReplyCode.NOT_ALLOWED, open, refusal + " connection limit");
    }

    public void checkChannels(String user, LongSupplier open) {
        check(
                user,
                CHANNELS,
                ReplyCode.NOT_ALLOWED,
                open,
                "cannot open a channel for user '" + user + "': user channel limit");
    }

    public void checkQueues(String vhost, String queue, int existing) {
        check(
                vhost,
                QUEUES,
                ReplyCode.PRECONDITION_FAILED,
                () -> existing,
                "cannot declare queue '" + queue + "': queue limit in vhost '" + vhost + "'");
    }

    private void check(String name, String limit, ReplyCode code, LongSupplier count, String refusal) {
        Long most = of(name).integer(limit);
        if (most != null && most >= 0 && count.getAsLong() >= most) {
            throw code.because(refusal + " (" + most + ") is reached");
        }
    }
}
