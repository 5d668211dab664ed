package mqsh.broker;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.AccountLimits;
import mqsh.broker.service.BrokerLimits;
import mqsh.broker.vhost.Bindings;
import mqsh.broker.vhost.Exchanges;
import mqsh.broker.vhost.Queues;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.DefinitionFields;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.account.User;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.Parameter;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policy;
import mqsh.schedule.Steps;
import mqsh.store.MessageStore;
import org.jspecify.annotations.Nullable;

/** Creates what a definitions document holds. Nothing is deleted, and whatever is left out is reported. */
public final class DefinitionsImport {
    private static final int MAX_REASONS_SHOWN = 20;
    private static final int UNITS_PER_ENTRY = 16;

    private final BrokerNode broker;
    private final Definitions document;
    /** Entries that RabbitMQ would refuse, or that this broker cannot honour. */
    private final List<String> refusals = new ArrayList<>();
    /** Entries that RabbitMQ skips too. */
    private final List<String> skipped = new ArrayList<>();

    private final Steps steps = new Steps();

    private DefinitionsImport(BrokerNode broker, Definitions document) {
        this.broker = broker;
        this.document = document;
    }

    /**
     * Throws if a broker that holds {@code present} would refuse any entry of {@code document}. It imports both into a
     * scratch broker, so the rules are not written twice. It touches no running broker, so any thread may call it.
     */
    public static void rehearse(Definitions present, Definitions document, BrokerLimits limits) {
        BrokerNode copy = empty(limits);
        new DefinitionsImport(copy, present).run();
        new DefinitionsImport(copy, document).run().throwIfRefused("nothing was imported");
    }

    /** Imports in steps between the broker's other work, and then calls {@code done}. */
    public static void begin(BrokerNode broker, Definitions document, Consumer<DefinitionsImport> done) {
        DefinitionsImport work = new DefinitionsImport(broker, document);
        broker.scheduler().longWork().begin(work.plan().once(() -> done.accept(work)));
    }

    /**
     * A notice for each entry that was skipped. Throws if any was refused, as when a client declared something
     * conflicting meanwhile.
     */
    public List<String> outcome() {
        throwIfRefused("the rest was imported");
        return leftOut(skipped.stream());
    }

    /** Why an empty broker would refuse entries of the document; empty if it accepts them all. */
    public static List<String> refusalsOf(Definitions document, BrokerLimits limits) {
        return new DefinitionsImport(empty(limits), document).run().refusals;
    }

    private static BrokerNode empty(BrokerLimits limits) {
        BrokerNode broker = new BrokerNode(MessageStore.inMemory(), InstantSource.system(), limits, notice -> {});
        broker.deleteVirtualHost(BrokerNode.DEFAULT_VHOST);
        return broker;
    }

    /**
     * Creates all that it can, but keeps the given login working. Returns a notice for each entry that was left out.
     */
    public static List<String> seed(BrokerNode broker, Definitions document, String user, String password) {
        Predicate<Item<?>> locksOut = item -> item.value() instanceof User defined
                && defined.name().equals(user)
                && !defined.password().matches(password);
        boolean protect = broker.users().authenticate(user, password, true) != null;
        DefinitionsImport done = new DefinitionsImport(
                        broker, document.filter((section, item) -> !protect || !locksOut.test(item)))
                .run();
        List<String> notices = new ArrayList<>(leftOut(Stream.concat(done.refusals.stream(), done.skipped.stream())));
        List<Item<User>> users = document.items(Section.USERS);
        if (protect && users.stream().anyMatch(locksOut)) {
            notices.add("left out the password and tags of user '" + user
                    + "': it is the login that the broker was started with");
        } else if (protect
                && !users.isEmpty()
                && users.stream().noneMatch(item -> item.value().name().equals(user))) {
            notices.add("besides the users in the definitions, the broker has its own login '" + user + "'");
        }
        return notices;
    }

    private static List<String> leftOut(Stream<String> entries) {
        return entries.map(entry -> "left out " + entry).toList();
    }

    private void throwIfRefused(String outcome) {
        if (!refusals.isEmpty()) {
            int shown = Math.min(refusals.size(), MAX_REASONS_SHOWN);
            String more = shown < refusals.size() ? "; and " + (refusals.size() - shown) + " more" : "";
            throw ReplyCode.PRECONDITION_FAILED.because(
                    String.join("; ", refusals.subList(0, shown)) + more + " (" + outcome + ")");
        }
    }

    private DefinitionsImport run() {
        plan().finish();
        return this;
    }

    private Steps plan() {
        each(Section.VHOSTS, item -> VirtualHostSettings.put(broker, item.value(), item.extras()));
        each(Section.USERS, item -> {
            if (!item.value().password().isBase64()) {
                throw ReplyCode.PRECONDITION_FAILED.because("its password_hash is not Base64");
            }
            broker.users().put(item.value());
            putLimits(broker.userLimits(), item.value().name(), item.extras().get("limits"));
        });
        each(Section.PERMISSIONS, item -> broker.users().permit(item.value()));
        each(Section.TOPIC_PERMISSIONS, item -> broker.users().topics().permit(item.vhost(), item.value()));
        each(Section.GLOBAL_PARAMETERS, item -> broker.globalParameters().put(item.value()));
        each(Section.POLICIES, item -> stagePolicy(item, false));
        each(Section.OPERATOR_POLICIES, item -> stagePolicy(item, true));
        Stream.concat(document.items(Section.POLICIES).stream(), document.items(Section.OPERATOR_POLICIES).stream())
                .map(Item::vhost)
                .distinct()
                .forEach(name -> steps.later(() -> {
                    VirtualHost vhost = broker.findVirtualHost(name);
                    return vhost == null ? new Steps() : vhost.applyPolicies();
                }));
        each(Section.EXCHANGES, this::declareExchange);
        each(Section.QUEUES, this::declareQueue);
        each(Section.BINDINGS, this::bind);
        // Last, so that a limit does not refuse the queues that were exported with it.
        each(
                Section.VHOSTS,
                item -> putLimits(
                        broker.vhostLimits(), item.value(), item.extras().get("limits")));
        each(Section.PARAMETERS, item -> {
            if (!item.value().isLimits()) {
                throw unsupportedParameter(item.value().component());
            }
            putLimits(broker.vhostLimits(), vhostOf(item).name(), item.value().value());
        });
        return steps;
    }

    /** Runtime parameters configure shovels and federation, and the broker has neither. */
    public static BrokerException unsupportedParameter(String component) {
        return ReplyCode.NOT_IMPLEMENTED.because("the embedded broker does not support " + component);
    }

    private <T> void each(Section<T> section, Consumer<Item<T>> create) {
        steps.each(() -> document.items(section), item -> {
            broker.scheduler().spend(UNITS_PER_ENTRY);
            try {
                create.accept(item);
            } catch (BrokerException | InvalidValueException e) {
                refusals.add(name(section, item) + ": " + e.getMessage());
            }
        });
    }

    private void stagePolicy(Item<Policy> item, boolean operator) {
        VirtualHost vhost = vhostOf(item);
        VirtualHost.checkPolicy(item.value(), operator);
        vhost.stagePolicy(item.value(), operator);
    }

    private void declareExchange(Item<ExchangeDefinition> item) {
        Exchanges exchanges = vhostOf(item).exchanges();
        boolean exists = exchanges.find(item.value().name()) != null;
        if (!item.value().name().isEmpty()) {
            declare(exists || item.value().isReserved(), Section.EXCHANGES, item, exchanges::declare);
        }
    }

    private void declareQueue(Item<QueueDefinition> item) {
        String name = item.value().name();
        if (name.isEmpty()) {
            throw ReplyCode.PRECONDITION_FAILED.because("a queue needs a name");
        }
        Queues queues = vhostOf(item).queues();
        declare(queues.find(name) != null, Section.QUEUES, item, queue -> queues.declare(queue, null));
    }

    /** What exists already stays as it is, as on RabbitMQ, even where the document differs. */
    private <T> void declare(boolean exists, Section<T> section, Item<T> item, Consumer<T> declaration) {
        try {
            declaration.accept(item.value());
        } catch (BrokerException e) {
            if (!exists) {
                throw e;
            }
            skipped.add(name(section, item) + ": " + e.getMessage());
        }
    }

    private void bind(Item<Binding> item) {
        Bindings bindings = vhostOf(item).bindings();
        Binding binding = item.value();
        boolean ofDefaultExchange = binding.source().isEmpty()
                || (binding.toExchange() && binding.destination().isEmpty());
        declare(ofDefaultExchange || !bindings.hasBothEnds(binding), Section.BINDINGS, item, bindings::add);
    }

    /** An entry without limits leaves those that are set. */
    private static void putLimits(AccountLimits owners, String name, @Nullable FieldValue given) {
        FieldTable limits = new DefinitionFields(FieldTable.EMPTY.with("limits", given)).table("limits");
        if (!limits.isEmpty()) {
            owners.put(name, limits);
        }
    }

    private VirtualHost vhostOf(Item<?> item) {
        return broker.virtualHost(item.vhost());
    }

    private static <T> String name(Section<T> section, Item<T> item) {
        List<String> names = section.namesOf(item.value());
        String name = item.value() instanceof Binding binding
                ? "from '" + binding.source() + "' to '" + binding.destination() + "'"
                : "'" + (item.value() instanceof Parameter parameter ? parameter.name() : names.get(0)) + "'";
        return section.noun() + " " + name + (item.vhost().isEmpty() ? "" : " in vhost '" + item.vhost() + "'");
    }
}
