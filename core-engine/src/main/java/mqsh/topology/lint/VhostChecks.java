package mqsh.topology.lint;

import java.util.List;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Parameter;
import mqsh.model.entity.QueueArgument;
import mqsh.topology.QueueTypes;
import mqsh.topology.forward.ForwardingEnd;
import mqsh.topology.forward.ForwardingFaults;

/** Virtual hosts and their runtime parameters. Of a plugin's parameters, only shovels and upstreams are checked. */
record VhostChecks(Findings report, Definitions definitions) {
    private static final List<String> LIMITS = List.of("max-connections", "max-queues");

    void checkEach() {
        QueueTypes types = QueueTypes.of(definitions);
        for (Item<String> vhost : definitions.items(Section.VHOSTS)) {
            if (vhost.value().isEmpty()) {
                report.add(Rule.INVALID_NAME, Section.VHOSTS, vhost, "the name is empty", "call the default one /");
            }
            String type = types.byVhost().getOrDefault(vhost.value(), "classic");
            String problem = QueueArgument.QUEUE_TYPE.problemWith(FieldValue.of(type));
            if (problem != null) {
                report.add(
                        Rule.INVALID_ARGUMENT, Section.VHOSTS, vhost, "default_queue_type: " + problem, "correct it");
            }
        }
        for (Item<Parameter> item : definitions.items(Section.PARAMETERS)) {
            Parameter parameter = item.value();
            ForwardingFaults.refusals(parameter).forEach(refusal -> add(item, refusal, "correct it"));
            for (String fault : ForwardingFaults.of(parameter, ForwardingEnd.USUAL_ADDRESSES)) {
                report.add(
                        Rule.UNSAFE_FORWARDING,
                        Section.PARAMETERS,
                        item,
                        "it " + fault,
                        "correct it; the safe ack-mode is on-confirm");
            }
            if (parameter.isLimits()) {
                checkLimits(item);
            } else if (parameter.plugin() == null) {
                report.add(
                        Rule.UNKNOWN_COMPONENT,
                        Section.PARAMETERS,
                        item,
                        "mqsh does not know the component '" + parameter.component() + "'",
                        "correct it, or see that the broker has the plugin for it");
            }
        }
    }

    private void checkLimits(Item<Parameter> item) {
        if (!item.value().name().equals("limits")) {
            add(item, "a virtual host has one such parameter", "call it 'limits'");
        }
        if (!(item.value().value() instanceof FieldTable limits)) {
            add(item, "the value is not an object", "write it as {\"max-connections\": 500}");
            return;
        }
        limits.entries().forEach((name, value) -> {
            if (!LIMITS.contains(name)) {
                add(item, "there is no limit '" + name + "'", "use " + String.join(" or ", LIMITS));
            } else if (!(value instanceof FieldValue.Integral || value instanceof FieldValue.Floating)) {
                add(item, name + " is not a number", "correct it");
            }
        });
    }

    private void add(Item<Parameter> item, String problem, String fix) {
        report.add(Rule.INVALID_PARAMETER, Section.PARAMETERS, item, problem, fix);
    }
}
