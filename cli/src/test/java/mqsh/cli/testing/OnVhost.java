package mqsh.cli.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.contract.AmqpBrokerUnderTest;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.ApiClient;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Each test has a new virtual host, on an embedded broker unless the subclass gives another AMQP broker. */
public abstract class OnVhost implements AmqpBrokerUnderTest {
    private static @Nullable EmbeddedBroker embedded;

    private final List<String> toDelete = new ArrayList<>();

    protected String vhost;
    protected Cli mqsh;

    protected ApiClient api() {
        return new ApiClient(embedded().address(Protocol.HTTP), "guest", "guest");
    }

    protected String amqpUrl(String inVhost) {
        return embedded().amqpUrl(inVhost);
    }

    private static EmbeddedBroker embedded() {
        if (embedded == null) {
            embedded = EmbeddedBroker.start();
        }
        return embedded;
    }

    @AfterAll
    static void stopEmbedded() {
        if (embedded != null) {
            embedded.close();
            embedded = null;
        }
    }

    @BeforeEach
    void enterVhost(@TempDir Path home) {
        vhost = newVhost();
        mqsh = Cli.in(home).on(amqpUrl(vhost), api().url());
    }

    @AfterEach
    void deleteVhostsAndUsers() {
        toDelete.forEach(path -> api().call("DELETE", path, null));
    }

    @Override
    public Cli mqsh() {
        return mqsh;
    }

    protected String newVhost() {
        String made = api().createVhost();
        toDelete.add("vhosts/" + made);
        return made;
    }

    /** Logged in as a new user, with one pattern for configuring and another for writing and reading. */
    protected Cli asUser(String tag, String configure, String use) {
        String user = newName();
        api().putUser(user, tag);
        toDelete.add("users/" + user);
        api().permit(vhost, user, configure, use, use);
        return mqsh.with("MQSH_URL", amqpUrl(vhost).replace("guest:guest", user + ":" + ApiClient.PASSWORD));
    }

    /** Runs lines that have no quoted words. */
    protected void setUp(String... lines) {
        for (String line : lines) {
            mqsh.ok(line.split(" ", -1));
        }
    }

    protected List<String> queueNames() {
        return api().call("GET", "queues/" + vhost + "?disable_stats=true", null)
                .valueStream()
                .map(row -> row.path("name").asText())
                .toList();
    }
}
