package mqsh.cli.fault;

import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;

class Amqp1FaultsOnArtemisIT extends ArtemisFaultsIT {
    /** Whether a lost AMQP connection counts as a failed delivery is a race inside Artemis. */
    @Override
    protected boolean countsEveryKill() {
        return false;
    }

    @Override
    protected Cli mqsh(int port) {
        return Cli.in(home)
                .on("amqp1://" + EmbeddedArtemis.USER + ":" + EmbeddedArtemis.PASSWORD + "@127.0.0.1:" + port);
    }
}
