package mqsh.cli.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.Relay;
import org.junit.jupiter.api.Test;

class Amqp1FaultsOnArtemisIT extends ArtemisFaultsIT {
    /** The link's default outcome is released, so that a lost connection is no failed delivery. */
    @Override
    protected int deliveryLimit() {
        return 0;
    }

    @Test
    void moreCutsThanTheBrokersLimitCostNothing() throws Exception {
        String from = queueOf(List.of("m1."));
        for (int run = 0; run < super.deliveryLimit() + 3; run++) {
            try (Relay relay = new Relay(port(), Long.MAX_VALUE)) {
                mqsh(relay.port())
                        .withOutput(out -> cuttingFirst(relay))
                        .run("receive", from, "-t", "60s")
                        .assertFailed(70, "killed");
            }
            awaitReturn(from);
        }
        assertThat(consumeAll(from)).containsExactly("m1.");
    }

    @Override
    protected Cli mqsh(int port) {
        return Cli.in(home)
                .on("amqp1://" + EmbeddedArtemis.USER + ":" + EmbeddedArtemis.PASSWORD + "@127.0.0.1:" + port);
    }
}
