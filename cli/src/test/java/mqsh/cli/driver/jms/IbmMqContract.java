package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import mqsh.cli.contract.BrowsingContract;
import mqsh.cli.contract.QueueAdminContract;
import mqsh.cli.contract.QueueContract;
import mqsh.cli.contract.RequestReplyContract;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ClientJars;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The contract suite on a real queue manager, which CI does not have. Its name keeps it out of the usual run; docs/jms-providers.md
 * says how to start it.
 */
class IbmMqContract implements QueueContract, BrowsingContract, QueueAdminContract, RequestReplyContract {
    @TempDir
    static Path home;

    @BeforeAll
    static void install() {
        assertThat(System.getenv("MQSH_TEST_IBMMQ"))
                .as("MQSH_TEST_IBMMQ, the URL of a queue manager")
                .isNotBlank();
        ClientJars.install(home, ClientJars.IBM);
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(System.getenv("MQSH_TEST_IBMMQ"));
    }

    @Test
    @Override
    public void aFilterRemovesOnlyWhatItMatches() {
        mqsh().run("receive", queueOf(1), "--where", "true").assertFailed(7, "--selector");
    }
}
