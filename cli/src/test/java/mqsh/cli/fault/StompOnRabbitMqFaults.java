package mqsh.cli.fault;

import java.util.List;
import mqsh.cli.testing.Cli;

/** Faults on a quorum queue, over STOMP. */
abstract class StompOnRabbitMqFaults extends RabbitMqFaults {
    @Override
    protected Cli mqsh(int port) {
        return Cli.in(home)
                .on(
                        "stomp://guest:guest@127.0.0.1:" + port + "/" + vhost,
                        rabbit.api().url());
    }

    @Override
    protected List<String> source(String queue) {
        return List.of(queue, "--lossy");
    }

    @Override
    protected int port() {
        return rabbit.stompPort();
    }

    @Override
    protected boolean browses() {
        return false;
    }

    @Override
    protected boolean filters() {
        return series().equals("4.3");
    }

    @Override
    protected boolean knowsDeadLetters() {
        return false;
    }
}
