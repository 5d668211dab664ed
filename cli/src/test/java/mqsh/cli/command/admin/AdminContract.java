package mqsh.cli.command.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.testing.ApiClient;
import mqsh.testing.Clients;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The administration commands, on either broker. Each test works in a virtual host that it makes with them. */
abstract class AdminContract {
    private final String vhost = "admin /" + UUID.randomUUID();
    private final String user = "user+" + UUID.randomUUID();

    @TempDir
    Path home;

    private Cli mqsh;

    abstract ApiClient api();

    abstract String amqpUrl(String vhost);

    @BeforeEach
    void createVhost() {
        Cli.in(home)
                .on(amqpUrl("/"), api().url())
                .ok("vhost", "create", vhost, "--description", "Kept", "--tag", "a,b");
        mqsh = Cli.in(home).on(amqpUrl(vhost), api().url());
    }

    @AfterEach
    void cleanUp() {
        api().request("DELETE", "vhosts/" + ApiClient.segment(vhost), null);
        api().request("DELETE", "users/" + ApiClient.segment(user), null);
    }

    @Test
    void aVirtualHostKeepsItsSettingsAndItsMessages() {
        mqsh.ok("vhost", "update", vhost, "--tracing");
        assertThat(mqsh.ok("vhost", "show", vhost).out())
                .containsPattern("description +Kept\ntags +a,b\n")
                .containsPattern("tracing +true");
        assertThat(mqsh.ok("vhost", "list", "-o", "raw").lines()).contains(vhost);
        mqsh.run("vhost", "show", vhost + "x").assertFailed(4, "Did you mean '" + vhost + "'?");
        mqsh.run("vhost", "delete", "").assertFailed(2);

        mqsh.ok("send", "orders", "one", "--create");
        mqsh.run("vhost", "delete", vhost).assertFailed(6, "1 message in queue 'orders'", "--force");
        mqsh.atTerminal().withInput("n\n").run("vhost", "delete", vhost).assertFailed(6, "nothing was changed");
        assertThat(mqsh.ok("receive", "orders").out()).isEqualTo("one\n");
        mqsh.ok("send", "orders", "two");
        mqsh.ok("vhost", "delete", vhost, "--force");
        mqsh.run("vhost", "delete", vhost).assertFailed(4);
        mqsh.ok("vhost", "delete", vhost, "--if-exists");
    }

    @Test
    void aUserIsCreatedChangedPermittedAndDeleted() throws IOException {
        mqsh.run("user", "create", user).assertFailed(2, "password is empty");
        mqsh.withInput("fírst\r\n").ok("user", "create", user, "--tag", "management");
        mqsh.withInput("other\n").run("user", "create", user).assertFailed(6, "exists");
        mqsh.ok("user", "tags", user, "monitoring", "policymaker");
        assertThat(tagsWith("fírst")).isEqualTo("[\"monitoring\",\"policymaker\"]");
        Files.writeString(home.resolve("secret"), "\uFEFFsecond\n");
        mqsh.ok("user", "password", user, "--password-file", "secret");
        assertThat(tagsWith("second")).contains("monitoring");
        assertThat(mqsh.ok("user", "list", "-o", "json").out()).contains(user).doesNotContain("\"password_hash\"");

        mqsh.ok("permission", "set", user, "--read", "^orders$");
        mqsh.ok("permission", "set", user, "--write", ".*");
        JsonNode granted = mqsh.ok("permission", "list", "--user", user, "-o", "json")
                .json()
                .get(0);
        assertThat(Stream.of("configure", "write", "read")
                        .map(right -> granted.path(right).asText()))
                .containsExactly("", ".*", "^orders$");
        assertThat(mqsh.ok("user", "show", user).out()).contains(vhost);
        mqsh.run("permission", "set", user, "--read", "(").assertFailed(6);
        mqsh.run("permission", "set", "nobody", "--all").assertFailed(4, "no user 'nobody'");
        mqsh.ok("permission", "delete", user);
        mqsh.run("permission", "delete", user).assertFailed(4);

        mqsh.ok("user", "tags", user, "administrator");
        Cli itself = mqsh.with("MQSH_API", api().url().replace("://", "://" + ApiClient.segment(user) + ":second@"));
        itself.run("user", "delete", user).assertFailed(6, "the login that you are using");
        itself.run("user", "tags", user, "--none").assertFailed(6, "no administrator");
        mqsh.ok("user", "delete", user);
        mqsh.run("user", "show", user).assertFailed(4);
    }

    @Test
    void aPolicyThatWouldDropWaitingMessagesAsks() {
        mqsh.ok("send", "orders", "m", "--create", "--count", "3");
        mqsh.ok("policy", "set", "roomy", "^orders$", "max-length=10", "--priority", "5");
        mqsh.run("policy", "set", "roomy", "^orders$", "max-length=1").assertFailed(6, "3 messages", "--force");
        mqsh.run("policy", "set", "cap", ".", "message-ttl=1ms", "--operator").assertFailed(6, "3 messages");
        mqsh.ok("policy", "set", "brief", ".", "message-ttl=30s", "--apply-to", "queues");
        mqsh.run("policy", "delete", "roomy").assertFailed(6, "3 messages");
        assertThat(mqsh.ok("policy", "show", "brief", "-o", "json")
                        .json()
                        .at("/definition/message-ttl")
                        .asInt())
                .isEqualTo(30_000);
        mqsh.run("policy", "set", "bad", ".", "nonsense=1").assertFailed(6, "nonsense");

        mqsh.ok("policy", "delete", "brief");
        mqsh.ok("policy", "set", "cap", ".", "{\"max-length\": 1}", "--operator", "--force");
        assertThat(mqsh.ok("policy", "list", "-o", "raw").lines()).containsExactly("roomy");
        assertThat(mqsh.ok("policy", "list", "--operator", "-o", "raw").lines()).containsExactly("cap");
        await().atMost(Cli.PATIENCE)
                .until(() -> mqsh.ok("queue", "show", "orders", "-o", "json")
                                .json()
                                .path("messages_ready")
                                .asInt()
                        == 1);
    }

    @Test
    void aClientIsListedAndClosed() throws Exception {
        api().putUser(user, "");
        mqsh.ok("permission", "set", user, "--all");
        ConnectionFactory factory = Clients.factory(amqpUrl(vhost));
        factory.setUsername(user);
        factory.setPassword(ApiClient.PASSWORD);
        Connection client = factory.newConnection("billing");
        Channel channel = client.createChannel();
        channel.confirmSelect();
        channel.queueDeclare("private", false, true, false, null);
        channel.basicPublish("", "private", null, Clients.utf8("m"));
        channel.waitForConfirmsOrDie();
        channel.basicConsume("private", false, "worker", (tag, message) -> {}, tag -> {});

        assertThat(awaitOne("consumer", "list", "--queue", "private")).isEqualTo("worker");
        mqsh.run("consumer", "list", "--queue", "privat").assertFailed(4, "Did you mean 'private'?");
        String name = awaitOne("connection", "list", "--user", user);
        assertThat(mqsh.ok("connection", "show", name).out()).contains("billing", vhost);
        assertThat(awaitOne("channel", "list", "--user", user, "--vhost", vhost))
                .isEqualTo(name + " (1)");
        assertThat(mqsh.ok("channel", "show", name + " (1)").out()).contains(user);

        mqsh.run("user", "delete", user).assertFailed(6, "1 connection");
        mqsh.run("connection", "close", name).assertFailed(6, "1 message in queue 'private'");
        mqsh.ok("connection", "close", "--user", user, "--force", "--reason", "maintenance");
        await().atMost(Cli.PATIENCE).until(() -> !client.isOpen());
        assertThat(client.getCloseReason()).hasMessageContaining("maintenance");
    }

    private String tagsWith(String password) {
        return new ApiClient(api().url(), user, password)
                .call("GET", "whoami", null)
                .path("tags")
                .toString();
    }

    /** RabbitMQ lists a client only after a moment. */
    private String awaitOne(String... command) {
        String[] raw = Stream.concat(Stream.of(command), Stream.of("-o", "raw")).toArray(String[]::new);
        return await().atMost(Cli.PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(() -> mqsh.ok(raw).lines(), lines -> lines.size() == 1)
                .get(0);
    }
}
