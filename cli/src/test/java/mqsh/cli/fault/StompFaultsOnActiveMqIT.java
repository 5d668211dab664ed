package mqsh.cli.fault;

import mqsh.cli.testing.Cli;

class StompFaultsOnActiveMqIT extends ActiveMqFaultsIT {
    @Override
    protected Cli mqsh(int port) {
        return Cli.in(home).on("stomp://127.0.0.1:" + port, broker.api());
    }

    @Override
    protected int port() {
        return broker.stompPort();
    }

    @Override
    protected boolean filters() {
        return false;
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
