package mqsh.broker.access;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.DefinitionCatalog;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.account.TopicPermission;
import mqsh.model.definitions.Item;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.pattern.Pcre;
import mqsh.routing.ExchangeType;
import org.jspecify.annotations.Nullable;

/** The routing keys that users may publish and bind with on topic exchanges. Without an entry, they may use any. */
public final class TopicAccess {
    private static final String CLIENT_ID = "{client_id}";

    private record Key(String vhost, String user, String exchange) {}

    private record Rule(Key key, TopicPermission permission, Predicate<String> write, Predicate<String> read) {
        Predicate<String> allowed(boolean writing, @Nullable String clientId) {
            String pattern = writing ? permission.write() : permission.read();
            if (clientId != null && pattern.contains(CLIENT_ID)) {
                return Access.compile(expand(pattern, key).replace(CLIENT_ID, Pcre.quote(clientId)));
            }
            return writing ? write : read;
        }
    }

    private final Users users;
    private final DefinitionCatalog catalog;
    private final NavigableMap<Key, Rule> rules = new TreeMap<>(
            Comparator.comparing(Key::user).thenComparing(Key::vhost).thenComparing(Key::exchange));

    TopicAccess(Users users, DefinitionCatalog catalog) {
        this.users = users;
        this.catalog = catalog;
    }

    public List<Item<TopicPermission>> all() {
        return items(rules);
    }

    public List<Item<TopicPermission>> of(String user) {
        // The name followed by NUL is the next possible name, so this range holds exactly this user's rules.
        return items(rules.subMap(new Key("", user, ""), new Key("", user + '\0', "")));
    }

    private static List<Item<TopicPermission>> items(Map<Key, Rule> rules) {
        return rules.entrySet().stream()
                .map(rule -> Item.of(rule.getKey().vhost(), rule.getValue().permission()))
                .toList();
    }

    public void permit(String vhost, TopicPermission permission) {
        Access.requireReadable(permission.write(), permission.read());
        restore(vhost, permission);
    }

    public void restore(String vhost, TopicPermission permission) {
        users.requireBoth(permission.user(), vhost);
        Key key = new Key(vhost, permission.user(), permission.exchange());
        Rule rule = new Rule(key, permission, compile(permission.write(), key), compile(permission.read(), key));
        catalog.put(Kind.TOPIC_PERMISSION, vhost, permission.toTable());
        rules.put(key, rule);
    }

    /** Returns whether there was any permission to revoke. */
    public boolean revoke(List<Item<TopicPermission>> revoked) {
        for (Item<TopicPermission> item : revoked) {
            rules.remove(new Key(item.vhost(), item.value().user(), item.value().exchange()));
            catalog.remove(Kind.TOPIC_PERMISSION, item.vhost(), item.value().toTable());
        }
        return !revoked.isEmpty();
    }

    /** Publishing needs the right to write, and binding the right to read. */
    public void check(
            String user,
            @Nullable String clientId,
            VirtualHost vhost,
            Access.Right right,
            String exchange,
            String routingKey) {
        if (rules.isEmpty()) {
            return;
        }

        Rule rule = rules.get(new Key(vhost.name(), user, exchange));
        ExchangeDefinition definition = vhost.exchanges().find(exchange);
        if (rule != null
                && definition != null
                && definition.type().equals(ExchangeType.TOPIC.label())
                && !rule.allowed(right == Access.Right.WRITE, clientId).test(routingKey)) {
            throw ReplyCode.ACCESS_REFUSED
                    .because(right.name().toLowerCase(Locale.ROOT) + " access to topic '"
                            + routingKey + "' in " + vhost.exchangeResource(exchange) + " refused for user '"
                            + user + "'")
                    .as(BrokerException.Detail.NO_PERMISSION);
        }
    }

    private static Predicate<String> compile(String pattern, Key key) {
        return Access.compile(expand(pattern, key));
    }

    private static String expand(String pattern, Key key) {
        return pattern.replace("{username}", Pcre.quote(key.user())).replace("{vhost}", Pcre.quote(key.vhost()));
    }
}
