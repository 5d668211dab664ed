package mqsh.cli.command.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.testing.ApiClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands against a running broker, each test in a virtual host of its own. */
abstract class LiveTopologyContract {
    private static final String SHOP = """
            policies: [{name: cap, pattern: ^billing, definition: {max-length: 100}}]
            operator_policies: [{name: roof, pattern: ., apply-to: queues, definition: {max-length: 1000}}]
            exchanges: [{name: events, type: topic}, {name: a/b c, type: headers}]
            queues: [{name: billing, arguments: {x-message-ttl: 5000000000}}, {name: a b+c}]
            bindings:
              - {source: events, destination: billing, routing_key: order.*}
              - {source: events, destination: a/b c, destination_type: exchange, routing_key: '#'}
              - {source: a/b c, destination: a b+c, routing_key: k/%, arguments: {x-match: any, n: 1, f: 1.5}}
            """;

    @TempDir
    Path home;

    private String vhost;
    private Cli mqsh;

    abstract ApiClient api();

    abstract String amqpUrl(String vhost);

    @BeforeEach
    void createVhost() {
        vhost = api().createVhost();
        mqsh = Cli.in(home).on(amqpUrl(vhost), api().url());
    }

    @AfterEach
    void deleteVhost() {
        api().deleteVhost(vhost);
        api().request("DELETE", "users/" + vhost, null);
    }

    @Test
    void applyThenDiffIsCleanAndTheBrokerRoutesAsRouteSays() {
        topology(SHOP, "apply", "--dry-run").assertOk();
        topology(SHOP, "diff").assertFailed(1, "9 differences");
        topology(SHOP, "apply").assertOk();
        topology(SHOP, "diff").assertOk();
        assertThat(topology(SHOP, "apply").assertOk().err()).contains("Nothing to change");

        assertThat(mqsh.ok("route", "-e", "events", "-k", "order.eu", "-H", "n:int=1", "-o", "raw")
                        .lines())
                .containsExactly("a b+c", "billing");
        assertThat(mqsh.ok("topology", "show").out()).contains("0 messages").doesNotContain("1 message");
        mqsh.ok("send", "-e", "events", "-k", "order.eu", "-H", "n:int=1", "body");
        assertThat(mqsh.ok("topology", "show", "-o", "json")
                        .json()
                        .path("queues")
                        .findValuesAsText("messages"))
                .containsExactly("1", "1");
        assertThat(mqsh.ok("topology", "lint").out()).isEmpty();
    }

    @Test
    void anExportIsStableAndRecreatesTheTopology() throws Exception {
        topology(SHOP, "apply").assertOk();
        String exported = mqsh.ok("topology", "export").out();
        mqsh.ok("topology", "export", "shop.yaml");

        topology("queues: []", "apply", "--prune").assertOk();
        assertThat(queues()).isEmpty();
        mqsh.ok("topology", "apply", "shop.yaml");

        assertThat(mqsh.ok("topology", "export").out()).isEqualTo(exported).doesNotContain("users");
        assertThat(Files.readString(home.resolve("shop.yaml"))).contains("name: billing");
    }

    @Test
    void secretsAreExportedOnlyWhenAskedAndThenToAPrivateFile() throws Exception {
        assertThat(mqsh.ok("topology", "export", "--users").json().findValuesAsText("password_hash"))
                .containsOnly("");
        assertThat(mqsh.ok("topology", "export", "--users", "--secrets").json().findValuesAsText("password_hash"))
                .anyMatch(hash -> !hash.isEmpty());
        mqsh.ok("topology", "export", "--users", "--secrets", "all.json");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("all.json"))))
                .isEqualTo("rw-------");
    }

    @Test
    void aFaultyFileOrDriftChangesNothing() {
        topology(SHOP.replace("destination: billing", "destination: biling"), "apply")
                .assertFailed(6, "line 6", "Nothing was changed");
        topology(SHOP.replace("type: topic", "type: x-absent"), "apply").assertFailed(6, "Enable its plugin");
        assertThat(queues()).isEmpty();

        mqsh.ok("queue", "create", "billing");
        topology(SHOP, "apply", "--prune").assertFailed(6, "x-message-ttl: (not set) -> 5000000000");
        assertThat(queues()).hasSize(1);
    }

    @Test
    void whatTheBrokerRefusesMidwayIsTakenBack() {
        topology(SHOP, "apply").assertOk();
        String refused = SHOP.replace("max-length: 100}", "max-length: 7}")
                .replace("{name: a b+c}", "{name: a b+c}, {name: new}, {name: bad, arguments: {x-max-length: -1}}");

        topology(refused, "apply", "--no-lint").assertFailed(6, "queue 'bad'", "Took back 2 earlier changes");

        topology(SHOP, "diff").assertOk();
    }

    @Test
    void onlyPruneDeletesAndOnlyForceDeletesMessages() {
        topology(SHOP, "apply").assertOk();
        mqsh.ok("send", "extra", "keep me", "--create");
        mqsh.ok("bind", "events", "extra", "-k", "x");

        assertThat(topology(SHOP, "apply").assertOk().err()).contains("Kept 2 things");
        topology(SHOP, "apply", "--prune").assertFailed(6, "queue 'extra' holds 1 message", "--force");
        topology(SHOP, "diff").assertFailed(1, "2 differences");
        topology(SHOP, "apply", "--prune", "--force").assertOk();
        topology(SHOP, "diff").assertOk();
    }

    @Test
    void aPolicyThatCouldDropWaitingMessagesIsAskedAbout() {
        String expiring = "policies: [{name: ttl, pattern: ^kept, definition: {message-ttl: 0}}]\n";
        String shielded =
                expiring.replace("}}]", "}}, {name: z, pattern: ^kept, priority: 1, definition: {max-length: 9}}]");
        mqsh.ok("send", "kept", "x", "--create");

        assertThat(topology(expiring, "apply", "--dry-run").assertOk().err()).contains("need --force");
        topology(expiring, "apply").assertFailed(6, "could drop some of 1 message in queue 'kept'");
        topology(shielded, "apply").assertOk();
        topology(expiring + "queues: [{name: kept}]", "apply", "--prune").assertFailed(6, "could drop");
        topology("queues: [{name: kept}]", "apply", "--prune").assertOk();

        assertThat(mqsh.ok("receive", "kept").lines()).containsExactly("x");
    }

    @Test
    void someoneWhoIsNoAdministratorAppliesWhereQueuesAreQuorumByDefault() {
        String file = "queues: [{name: plain}, {name: old, arguments: {x-queue-type: classic}}]\n";
        mqsh.ok("vhost", "update", vhost, "--default-queue-type", "quorum");
        logInAs("management");
        api().permit(vhost, vhost, ".*", ".*", ".*");

        topology(file, "apply").assertOk();

        topology(file, "diff").assertOk();
        assertThat(api().call("GET", "queues/" + vhost + "/plain", null)
                        .path("type")
                        .asText())
                .isEqualTo("quorum");
        topology(file + "policies: [{name: p, pattern: x, definition: {max-length: 1}}]", "apply", "--dry-run")
                .assertFailed(6, "policymaker");
    }

    @Test
    void aVirtualHostThatIsClosedToTheUserIsNotTakenForAnEmptyOne() {
        logInAs("policymaker");

        mqsh.run("policy", "delete", "p", "--if-exists").assertFailed(6, "permissions");
        mqsh.run("policy", "list").assertFailed(6, "permissions");
        mqsh.run("topology", "lint").assertFailed(6, "permissions");
    }

    @Test
    void theDefaultExchangesOwnBindingsAreImportedAndAppliedAsIfTheyWereNotThere() {
        String file = """
        {"queues": [{"name": "q", "durable": true}], "bindings": [{"source": "", "destination": "q",
          "destination_type": "queue", "routing_key": "q", "arguments": {}}]}""";

        api().call("POST", "definitions/" + vhost, file);

        assertThat(queues()).hasSize(1);
        assertThat(topology(file, "apply").assertOk().err()).contains("Nothing to change");
    }

    @Test
    void aVirtualHostGetsTheDefaultQueueTypeOfTheFile() {
        String file = "vhosts: [{name: %s, metadata: {default_queue_type: quorum}}]".formatted(vhost);
        mqsh.ok("vhost", "update", vhost, "--description", "kept");

        assertThat(topology(file, "diff").assertFailed(1).out()).contains("default_queue_type: classic -> quorum");
        topology(file, "apply").assertOk();

        assertThat(mqsh.ok("vhost", "show", vhost).out()).contains("quorum", "kept");
        topology("queues: []", "diff").assertOk();
    }

    @Test
    void limitsAreAppliedAndCheckedBeforehand() {
        String file = """
        users: [{name: %s, password: p, limits: {max-channels: 3}}]
        parameters: [{component: vhost-limits, name: limits, value: {max-connections: 500, max-queues: 1}}]
        queues: [{name: a}]
        """.formatted(vhost);

        topology(file, "apply", "--users").assertOk();
        topology(file.replace("max-channels", "max-connections"), "apply", "--users")
                .assertOk();

        assertThat(api().call("GET", "user-limits/" + vhost, null).at("/0/value"))
                .hasToString("{\"max-connections\":3}");
        topology(file, "diff").assertOk();
        topology("queues: [{name: b}]", "apply", "--dry-run").assertFailed(6, "max-queues is 1");
    }

    @Test
    void aTopicPermissionMayNameTheUserAndTheVirtualHost() {
        Cli administrator = mqsh;
        logInAs("management");
        administrator.withInput("""
        permissions: [{user: %1$s, configure: '^{username}', write: '.*', read: '.*'}]
        topic_permissions: [{user: %1$s, exchange: amq.topic, write: '^{vhost}\\.{username}\\.[[:digit:]]$', read: ''}]
        """.formatted(vhost)).ok("topology", "apply", "-", "--users");

        mqsh.ok("send", "topic://" + vhost + "." + vhost + ".1", "x");
        mqsh.run("send", "topic://" + vhost + ".other.1", "x").assertFailed(6, "access to topic");
        // Only topic permissions are expanded.
        mqsh.ok("queue", "create", "{username}");
        mqsh.run("queue", "create", vhost).assertFailed(6);
    }

    @Test
    void anInternalExchangeIsPartOfTheTopology() {
        String file = "exchanges: [{name: inner, type: fanout, internal: true}]";

        topology(file, "apply").assertOk();

        topology(file, "diff").assertOk();
        assertThat(mqsh.ok("topology", "export")
                        .json()
                        .at("/exchanges/0/internal")
                        .asBoolean())
                .isTrue();
    }

    private void logInAs(String tag) {
        api().putUser(vhost, tag);
        String login = vhost + ":" + ApiClient.PASSWORD + "@";
        mqsh = Cli.in(home).on(amqpUrl(vhost).replace("guest:guest@", login), api().url());
    }

    @Test
    void aFileMayBindToWhatOnlyTheBrokerHasUnlessThatIsPruned() {
        String binding = "bindings: [{source: amq.topic, destination: old}]";
        mqsh.ok("queue", "create", "old");

        topology(binding, "apply", "--prune").assertFailed(6, "no queue 'old'");
        topology(binding, "apply").assertOk();
    }

    @Test
    void usersCountOnlyWhenAskedAndNeedNoAdministratorAfterwards() {
        String access = """
                users: [{name: %s, password: s3cret, tags: [management]}]
                permissions: [{user: %1$s, configure: '.*', write: '.*', read: '.*'}]
                topic_permissions: [{user: %1$s, exchange: amq.topic, write: '.*', read: '.*'}]
                """.formatted(vhost);
        topology(access, "apply").assertOk();
        assertThat(api().request("GET", "users/" + vhost, null).status()).isEqualTo(404);

        topology(access, "apply", "--users", "--prune").assertOk();
        topology(access, "diff", "--users").assertOk();
        topology(access.replace("password: s3cret, tags: [", "tags: [policymaker, "), "apply", "--users")
                .assertOk();

        Cli administrator = mqsh;
        mqsh = mqsh.on(amqpUrl(vhost).replace("guest:guest", vhost + ":s3cret"));
        topology("queues: [{name: mine}]", "apply").assertOk();
        mqsh.ok("route", "-e", "", "-k", "mine");
        assertThat(mqsh.ok("topology", "export").json().path("queues").findValuesAsText("name"))
                .containsExactly("mine");

        mqsh = administrator;
        topology(access.replaceAll("topic_permissions.*", ""), "apply", "--users", "--prune")
                .assertOk();
        assertThat(api().call("GET", "topic-permissions", null).findValuesAsText("user"))
                .doesNotContain(vhost);
    }

    @Test
    void aFileOfSeveralVirtualHostsCreatesThemAndLeavesOthersAlone() {
        String other = vhost + "-b";
        String file = "vhosts: [{name: %s, metadata: {description: made, tags: [a]}}]\nqueues: [{name: q, vhost: %1$s}]"
                .formatted(other);
        mqsh.ok("queue", "create", "untouched");
        mqsh = mqsh.on(amqpUrl("/"));
        try {
            topology(file, "apply", "--prune").assertOk();
            topology(file, "diff").assertOk();
            mqsh.ok("--vhost", other, "send", "q", "keep me");
            topology(file.replace("name: q", "name: r"), "apply", "--prune").assertFailed(6, "holds 1 message");
            assertThat(queues()).hasSize(1);
        } finally {
            api().deleteVhost(other);
        }
    }

    @Test
    void topPrintsSamplesInAPipe() {
        mqsh.ok("send", "busy", "x", "--create", "--count", "3");
        mqsh.ok("queue", "create", "all quiet");

        assertThat(mqsh.ok("top").lines())
                .satisfiesExactly(
                        heading -> assertThat(heading).startsWith("NAME"),
                        deepest -> assertThat(deepest).matches("busy +3 .*"),
                        next -> assertThat(next).startsWith("all quiet"));
        assertThat(mqsh.ok("top", "bus", "--count", "2", "--interval", "100ms", "-o", "json")
                        .jsonLines())
                .extracting(sample -> sample.size() + " " + sample.at("/0/growth_rate"))
                .containsExactly("1 null", "1 0.0");
    }

    private JsonNode queues() {
        return api().call("GET", "queues/" + vhost, null);
    }

    private Outcome topology(String file, String command, String... options) {
        return mqsh.withInput(file)
                .run(Stream.concat(Stream.of("topology", command, "-"), Stream.of(options))
                        .toArray(String[]::new));
    }
}
