package mqsh.model.definitions;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.account.Permission;
import mqsh.model.account.TopicPermission;
import mqsh.model.account.User;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.Parameter;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policy;

/** One of the lists in a definitions document, with the type of its entries. */
public final class Section<T> {
    public static final Section<String> VHOSTS = new Section<>(
            "vhosts",
            "virtual host",
            "name",
            table -> new DefinitionFields(table).text("name"),
            name -> FieldTable.builder().put("name", name).build(),
            name -> List.of(name));
    public static final Section<User> USERS = new Section<>(
            "users",
            "user",
            "name password_hash hashing_algorithm tags",
            User::fromTable,
            User::toTable,
            user -> List.of(user.name()));
    public static final Section<Permission> PERMISSIONS = new Section<>(
            "permissions",
            "permission",
            "vhost user configure write read",
            table -> Permission.fromTable(
                    table.with("vhost", FieldValue.of(new DefinitionFields(table).text("vhost", "")))),
            permission -> permission.toTable().with("vhost", null),
            permission -> List.of(permission.user()));
    public static final Section<TopicPermission> TOPIC_PERMISSIONS = new Section<>(
            "topic_permissions",
            "topic permission",
            "vhost user exchange write read",
            TopicPermission::fromTable,
            TopicPermission::toTable,
            permission -> List.of(permission.user(), permission.exchange()));
    public static final Section<Parameter> GLOBAL_PARAMETERS = new Section<>(
            "global_parameters",
            "global parameter",
            "name value",
            Parameter::fromTable,
            Parameter::toTable,
            parameter -> List.of(parameter.name()));
    /** Without the operator policies, which a file lists here too. */
    public static final Section<Parameter> PARAMETERS = new Section<>(
            "parameters",
            "parameter",
            "vhost component name value",
            Parameter::fromTable,
            Parameter::toTable,
            parameter -> List.of(parameter.component(), parameter.name()));

    public static final Section<Policy> POLICIES = policies("policies", "policy");
    public static final Section<Policy> OPERATOR_POLICIES = policies("operator_policies", "operator policy");
    public static final Section<ExchangeDefinition> EXCHANGES = new Section<>(
            "exchanges",
            "exchange",
            "vhost name type durable auto_delete internal arguments",
            ExchangeDefinition::fromTable,
            ExchangeDefinition::toTable,
            exchange -> List.of(exchange.name()));
    public static final Section<QueueDefinition> QUEUES = new Section<>(
            "queues",
            "queue",
            "vhost name durable auto_delete arguments",
            QueueDefinition::fromTable,
            QueueDefinition::toTable,
            queue -> List.of(queue.name()));
    public static final Section<Binding> BINDINGS = new Section<>(
            "bindings",
            "binding",
            "vhost source destination destination_type routing_key arguments",
            Binding::fromTable,
            Binding::toTable,
            binding -> List.of(
                    binding.source(),
                    binding.destination(),
                    binding.destinationType(),
                    binding.routingKey(),
                    binding.arguments().toString()));

    /** All sections, each after those that its entries can refer to. */
    public static final List<Section<?>> ALL = List.of(
            VHOSTS,
            USERS,
            PERMISSIONS,
            TOPIC_PERMISSIONS,
            GLOBAL_PARAMETERS,
            PARAMETERS,
            POLICIES,
            OPERATOR_POLICIES,
            EXCHANGES,
            QUEUES,
            BINDINGS);

    /** Who may log in and what they may do. */
    public static final Set<Section<?>> ACCESS = Set.of(USERS, PERMISSIONS, TOPIC_PERMISSIONS);

    private final String key;
    private final String noun;
    private final Set<String> fields;
    private final Function<FieldTable, T> reader;
    private final Function<T, FieldTable> writer;
    private final Function<T, List<String>> naming;

    private Section(
            String key,
            String noun,
            String fields,
            Function<FieldTable, T> reader,
            Function<T, FieldTable> writer,
            Function<T, List<String>> naming) {
        this.key = key;
        this.noun = noun;
        this.fields = Set.of(fields.split(" "));
        this.reader = reader;
        this.writer = writer;
        this.naming = naming;
    }

    private static Section<Policy> policies(String key, String noun) {
        return new Section<>(
                key,
                noun,
                "vhost name pattern apply-to priority definition component value",
                Policy::fromTable,
                Policy::toTable,
                policy -> List.of(policy.name()));
    }

    /** The list's name in a document. */
    public String key() {
        return key;
    }

    /** What one entry is called. */
    public String noun() {
        return noun;
    }

    public boolean belongsToVhost() {
        return fields.contains("vhost");
    }

    /** The names that tell an entry from the others of its virtual host, most significant first. */
    public List<String> namesOf(T value) {
        return naming.apply(value);
    }

    /** The fields that mqsh understands, without the virtual host. */
    public FieldTable fieldsOf(T value) {
        return writer.apply(value);
    }

    /** The entry as a document holds it. */
    public FieldTable toTable(Item<T> item) {
        FieldTable.Builder table = FieldTable.builder()
                .put("vhost", item.vhost().isEmpty() ? null : item.vhost())
                .putAll(fieldsOf(item.value()))
                .putAll(item.extras());
        if (item.value() instanceof User && item.extras().get("password") != null) {
            // RabbitMQ refuses a user that has both.
            table.put("password_hash", (FieldValue) null);
        }
        return table.build();
    }

    Item<T> read(FieldTable table, Position position) {
        Map<String, FieldValue> extras = new LinkedHashMap<>();
        table.entries().forEach((name, value) -> {
            // A hash that is given beside a password is not used. It is kept, so that lint can report it.
            if (!fields.contains(name) || (name.equals("password_hash") && table.get("password") != null)) {
                extras.put(name, value);
            }
        });
        try {
            return new Item<>(
                    belongsToVhost() ? new DefinitionFields(table).text("vhost", "") : "",
                    reader.apply(table),
                    extras.isEmpty() ? FieldTable.EMPTY : new FieldTable(extras),
                    position);
        } catch (InvalidValueException e) {
            throw position.error("in this " + noun + ", " + e.getMessage());
        }
    }

    @Override
    public String toString() {
        return key;
    }
}
