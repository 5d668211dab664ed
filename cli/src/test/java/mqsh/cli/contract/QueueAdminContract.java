package mqsh.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** For a broker whose queues can be listed and changed, and whose missing ones are noticed. */
public interface QueueAdminContract extends BrokerUnderTest {
    @Test
    default void aListingHasCurrentCounts() {
        String queue = queueOf(3);

        assertThat(mqsh().ok("queue", "list", "-o", "json").json())
                .filteredOn(row -> row.path("name").asText().equals(queue))
                .singleElement()
                .satisfies(row -> {
                    assertThat(row.path("messages").asInt()).isEqualTo(3);
                    assertThat(row.get("consumers").asInt()).isZero();
                });
        assertThat(mqsh().ok("queue", "show", queue).out()).containsPattern("messages +3");
    }

    @Test
    default void aMistypedQueueIsExitFourAndIsNotCreated() {
        String typo = newName();

        mqsh().run("send", typo, "lost").assertFailed(4, typo);
        mqsh().run("receive", typo).assertFailed(4, typo);
        mqsh().run("queue", "show", typo).assertFailed(4, typo);

        mqsh().ok("send", typo, "kept", "--create");
        assertThat(drain(typo)).containsExactly("kept");
    }

    @Test
    default void destroyingMessagesNeedsForceOrAYes() {
        String queue = queueOf(2);

        mqsh().run("queue", "purge", queue).assertFailed(6, "2 messages", "--force");
        mqsh().run("queue", "delete", queue).assertFailed(6, "2 messages", "--force");
        mqsh().atTerminal().withInput("\n").run("queue", "purge", queue).assertFailed(6, "nothing was changed");

        assertThat(mqsh().atTerminal()
                        .withInput("y\n")
                        .ok("queue", "purge", queue)
                        .err())
                .contains("Purge it?", "Purged 2 messages");
        mqsh().ok("queue", "delete", fill(queue, 1), "--force");
        mqsh().run("queue", "delete", queue).assertFailed(4, queue);
    }

    @Test
    default void selectorsChooseQueuesToListPurgeAndDelete() {
        String stem = newName();
        mqsh().ok("queue", "create", stem + ".empty");
        mqsh().ok("send", stem + ".full", "x", "--create", "-n", "2");

        assertThat(mqsh().ok(
                                "queue",
                                "list",
                                "--pattern",
                                stem + ".*",
                                "--all-vhosts",
                                "--sort",
                                "-messages",
                                "--columns",
                                "name,messages",
                                "-o",
                                "raw")
                        .lines())
                .containsExactly(stem + ".full\t2", stem + ".empty\t0");
        mqsh().run("queue", "delete", "--pattern", stem + ".*").assertFailed(6, "2 queues", "2 messages");
        mqsh().ok("queue", "delete", "--pattern", stem + ".*", "--where", ".messages == 0", "--force");
        assertThat(mqsh().ok("queue", "purge", "--pattern", stem + ".*", "--force")
                        .err())
                .contains("Purged 2 messages from 1 queue");
    }
}
