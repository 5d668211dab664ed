package mqsh.topology.lint;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import mqsh.model.FieldValue;
import mqsh.model.Utf8;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.version.Refusal;
import mqsh.topology.Topology;

/** A queue's name, flags and arguments, and whether anything feeds it. */
record QueueChecks(Findings report) {
    private static final List<QueueArgument> KNOWN = List.of(QueueArgument.values());
    private static final List<String> KNOWN_NAMES =
            Arrays.stream(QueueArgument.values()).map(QueueArgument::argument).toList();

    void check(Topology topology, Item<QueueDefinition> item) {
        QueueDefinition declared = item.value();
        QueueDefinition typed = requireNonNull(topology.queue(declared.name()));
        // The topology has the first queue of this name, with the virtual host's default type filled in.
        QueueDefinition queue = declared.arguments().get(QueueArgument.QUEUE_TYPE.argument()) == null
                        && typed.arguments()
                                .entries()
                                .entrySet()
                                .containsAll(declared.arguments().entries().entrySet())
                ? declared.withArguments(typed.arguments())
                : declared;
        checkName(item);
        checkFlags(item, queue);
        new ValueChecks(report).checkNoNull(Section.QUEUES, item, declared.arguments());
        KNOWN.forEach(argument -> checkArgument(item, queue, argument));
        queue.arguments().entries().keySet().forEach(name -> checkUnknown(item, name));
    }

    /** @param byDeadLetters another queue sends its dead letters here through the default exchange */
    void checkFed(Topology topology, Item<QueueDefinition> item, boolean byDeadLetters) {
        QueueDefinition queue = item.value();
        if (!byDeadLetters
                && !queue.exclusive()
                && topology.router().bindingsToQueue(queue.name()).isEmpty()) {
            add(
                    Rule.UNFED_QUEUE,
                    item,
                    "no binding feeds it, so it gets only what is sent to it by name",
                    "bind it or remove it, unless that is meant");
        }
    }

    private void checkArgument(Item<QueueDefinition> item, QueueDefinition queue, QueueArgument argument) {
        FieldValue value = queue.arguments().get(argument.argument());
        if (value == null) {
            return;
        }
        String fix = argument == QueueArgument.QUEUE_MASTER_LOCATOR
                ? "use x-queue-leader-locator"
                : "correct or remove the argument";
        Refusal refusal = argument.refusalOn(queue);
        if (refusal != null) {
            report.add(
                    Rule.INVALID_ARGUMENT,
                    Section.QUEUES,
                    item,
                    new Refusal(argument.argument() + ": " + refusal.problem(), refusal.from(), refusal.until()),
                    fix);
        }
        String problem = argument.problemWith(value);
        if (problem != null && (refusal == null || !refusal.holdsOn(report.version()))) {
            add(
                    argument == QueueArgument.QUEUE_MODE ? Rule.IGNORED_SETTING : Rule.UNUSABLE_ARGUMENT,
                    item,
                    argument.argument() + ": " + problem + "; a broker takes it, and does not use it",
                    fix);
        }
    }

    private void checkName(Item<QueueDefinition> item) {
        String name = item.value().name();
        if (item.value().exclusive()) {
            return;
        }
        new ValueChecks(report).checkOneLine(Section.QUEUES, item, name);
        if (name.isEmpty() || !Utf8.fitsShortString(name)) {
            add(Rule.INVALID_NAME, item, "a name must be 1 to 255 bytes long", "rename it");
        } else if (name.startsWith("amq.gen-")) {
            add(Rule.RESERVED_NAME, item, "the broker named it for one client, and skips it in an import", "remove it");
        } else if (name.startsWith("amq.")) {
            add(Rule.INVALID_NAME, item, "only the broker may make a name that begins with amq.", "rename it");
        }
    }

    private void checkFlags(Item<QueueDefinition> item, QueueDefinition queue) {
        boolean replicated = queue.isQuorum() || queue.isStream();
        if (replicated && (!queue.durable() || queue.autoDelete())) {
            String problem = "a " + queue.type() + " queue must be durable and cannot be auto-delete";
            add(Rule.INVALID_ARGUMENT, item, problem, "set durable to true and auto_delete to false");
        } else if (!queue.durable() && !queue.exclusive()) {
            add(
                    Rule.REFUSED_BY_4,
                    item,
                    "from 4.3, RabbitMQ refuses a client that declares a transient queue that is not exclusive",
                    "set durable to true, with x-expires if it should go away");
        }
        String stated = item.extras().text("type");
        if (stated != null && !stated.equals(queue.type()) && queue.type().equals("classic")) {
            add(
                    Rule.IGNORED_SETTING,
                    item,
                    "an import ignores 'type', so this becomes a classic queue",
                    "add the argument x-queue-type: " + stated);
        }
    }

    /** Plugins bring arguments of their own, so only a name that resembles a known argument is reported. */
    private void checkUnknown(Item<QueueDefinition> item, String name) {
        if (KNOWN_NAMES.contains(name)) {
            return;
        }
        if (KNOWN_NAMES.contains("x-" + name)) {
            add(Rule.IGNORED_SETTING, item, "the argument '" + name + "' means nothing", "call it x-" + name);
        } else {
            String fix = report.respell(name, () -> KNOWN_NAMES, "");
            if (!fix.isEmpty()) {
                add(Rule.IGNORED_SETTING, item, "RabbitMQ itself has no argument '" + name + "'", fix + "leave it");
            }
        }
    }

    private void add(Rule rule, Item<QueueDefinition> item, String problem, String fix) {
        report.add(rule, Section.QUEUES, item, problem, fix);
    }
}
