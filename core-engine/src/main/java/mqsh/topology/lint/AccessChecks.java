package mqsh.topology.lint;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.model.Definitions;
import mqsh.model.FieldValue;
import mqsh.model.account.Permission;
import mqsh.model.account.TopicPermission;
import mqsh.model.account.User;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.version.PatternRules;
import mqsh.model.version.RabbitMqVersion;
import mqsh.model.version.Refusal;
import mqsh.topology.Topology;

/** Users and their permissions. No finding repeats a password or its hash. */
record AccessChecks(Findings report, Definitions definitions, Map<String, Topology> topologies) {
    void checkEach() {
        Set<String> users = new HashSet<>();
        for (Item<User> user : definitions.items(Section.USERS)) {
            users.add(user.value().name());
            checkPassword(user);
        }
        for (Item<Permission> item : definitions.items(Section.PERMISSIONS)) {
            Permission granted = item.value();
            check(Section.PERMISSIONS, item, users, List.of(granted.configure(), granted.write(), granted.read()));
        }
        for (Item<TopicPermission> item : definitions.items(Section.TOPIC_PERMISSIONS)) {
            TopicPermission granted = item.value();
            check(Section.TOPIC_PERMISSIONS, item, users, List.of(granted.write(), granted.read()));
            Topology topology = requireNonNull(topologies.get(item.vhost()));
            if (topology.exchange(granted.exchange()) == null && !Topology.ON_DEMAND.contains(granted.exchange())) {
                report.add(
                        Rule.INVALID_PERMISSION,
                        Section.TOPIC_PERMISSIONS,
                        item,
                        Refusal.from(RabbitMqVersion.V4_3, "its exchange must exist"),
                        report.respell(granted.exchange(), topology::exchangeNames, "declare the exchange"));
            }
        }
    }

    private void checkPassword(Item<User> user) {
        FieldValue password = user.extras().get("password");
        if (password != null && !(password instanceof FieldValue.Text)) {
            report.add(Rule.INVALID_USER, Section.USERS, user, "the password is not text", "quote it");
        } else if (password != null && user.extras().get("password_hash") != null) {
            report.add(Rule.INVALID_USER, Section.USERS, user, "it has a password and a password_hash", "remove one");
        } else if (!user.value().password().isBase64()) {
            report.add(
                    Rule.INVALID_USER,
                    Section.USERS,
                    user,
                    "password_hash is not Base64",
                    "fill in any placeholder with what rabbitmqctl hash_password prints, or give a password instead");
        }
    }

    private <T> void check(Section<T> section, Item<T> item, Set<String> users, List<String> patterns) {
        String user = section.namesOf(item.value()).get(0);
        // Like "/", guest exists from the start.
        if (!users.isEmpty() && !users.contains(user) && !user.equals("guest")) {
            String fix = report.respell(user, () -> users, "add the user, or remove the permission");
            report.add(Rule.MISSING_USER, section, item, "there is no user '" + user + "'", fix);
        }
        for (String pattern : patterns) {
            for (Refusal refusal : PatternRules.refusalsOf(pattern)) {
                report.add(Rule.INVALID_PERMISSION, section, item, refusal, "correct it; '.*' allows everything");
            }
        }
    }
}
