package mqsh.cli.fault;

import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;

class StompFaultsOnArtemisIT extends ArtemisFaultsIT {
    @Override
    protected Cli mqsh(int port) {
        return Cli.in(home)
                .on("stomp://" + EmbeddedArtemis.USER + ":" + EmbeddedArtemis.PASSWORD + "@127.0.0.1:" + port);
    }

    @Override
    protected boolean browses() {
        return false;
    }

    @Override
    protected boolean knowsDeadLetters() {
        return false;
    }
}
