package mqsh.broker;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import mqsh.broker.service.DefinitionCatalog;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.account.Permission;
import mqsh.model.account.TopicPermission;
import mqsh.model.account.User;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.Parameter;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policy;
import mqsh.queue.WorkQueue;
import mqsh.store.Entry;
import mqsh.store.RestoredState;
import mqsh.store.StoredDefinition;

/** Rebuilds a broker from its journal by declaring everything again, and drops what was not meant to survive. */
record Restorer(BrokerNode broker, RestoredState restored) {

    void run() {
        Map<Kind, List<StoredDefinition>> byKind = new EnumMap<>(Kind.class);
        for (StoredDefinition definition : restored.definitions()) {
            byKind.computeIfAbsent(DefinitionCatalog.kindOf(definition.table()), unused -> new ArrayList<>())
                    .add(definition);
        }
        byKind.forEach((kind, definitions) -> {
            for (StoredDefinition definition : definitions) {
                FieldTable table = definition.table();
                if (!restore(kind, table, definition.id())) {
                    broker.services.catalog.remove(kind, DefinitionCatalog.vhostOf(table), table);
                }
            }
            if (kind == Kind.POLICY || kind == Kind.OPERATOR_POLICY) {
                broker.virtualHosts().forEach(vhost -> vhost.applyPolicies().finish());
            }
        });
        restored.entriesByQueue().values().forEach(orphans -> orphans.forEach(broker.services.store::settle));
        broker.services.store.dropUnopenedStreams();
    }

    private boolean restore(Kind kind, FieldTable table, long id) {
        if (kind == Kind.CLOCK) {
            broker.faults().restoreClock(table);
            return true;
        }
        if (kind == Kind.VHOST) {
            broker.putVirtualHost(table.with("kind", null).with("vhost", null));
            return true;
        }
        if (kind == Kind.USER) {
            broker.users().put(User.fromTable(table));
            return true;
        }
        if (kind == Kind.VHOST_LIMITS || kind == Kind.USER_LIMITS) {
            (kind == Kind.VHOST_LIMITS ? broker.vhostLimits() : broker.userLimits()).restore(table);
            return true;
        }
        if (kind == Kind.GLOBAL_PARAMETER) {
            broker.globalParameters().put(Parameter.fromTable(table));
            return true;
        }
        VirtualHost vhost = broker.findVirtualHost(DefinitionCatalog.vhostOf(table));
        return vhost != null && restoreIn(vhost, kind, table, id);
    }

    private List<Entry> takeEntries(long id) {
        return Objects.requireNonNullElse(restored.entriesByQueue().remove(id), List.of());
    }

    private boolean restoreIn(VirtualHost vhost, Kind kind, FieldTable table, long id) {
        switch (kind) {
            case PERMISSION -> {
                Permission permission = Permission.fromTable(table);
                if (broker.users().find(permission.user()) == null) {
                    return false;
                }
                broker.users().restore(permission);
            }
            case TOPIC_PERMISSION -> {
                TopicPermission permission = TopicPermission.fromTable(table);
                if (broker.users().find(permission.user()) == null) {
                    return false;
                }
                broker.users().topics().restore(vhost.name(), permission);
            }
            case POLICY, OPERATOR_POLICY -> vhost.stagePolicy(Policy.fromTable(table), kind == Kind.OPERATOR_POLICY);
            case EXCHANGE, QUEUE -> {
                if (!table.flag("durable") && !restored.resumed()) {
                    return false;
                }
                List<Entry> entries = takeEntries(id);
                if (kind == Kind.QUEUE) {
                    if (vhost.queues().create(QueueDefinition.fromTable(table), null) instanceof WorkQueue queue) {
                        queue.restore(entries);
                    }
                } else {
                    vhost.exchanges().restore(ExchangeDefinition.fromTable(table), entries);
                }
            }
            case DEAD_LETTER -> {
                return vhost.resumeDeadLetter(table);
            }
            case RETAINED -> vhost.retained().restore(id, takeEntries(id));
            default -> {
                Binding binding = Binding.fromTable(table);
                if (!vhost.bindings().hasBothEnds(binding)) {
                    return false;
                }
                vhost.bindings().add(binding);
            }
        }
        return true;
    }
}
