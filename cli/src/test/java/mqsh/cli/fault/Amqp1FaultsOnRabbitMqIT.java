package mqsh.cli.fault;

import java.util.Map;
import mqsh.cli.testing.Cli;

/** Faults on a quorum queue, over AMQP 1.0. */
class Amqp1FaultsOnRabbitMqIT extends QuorumQueueFaultsIT {
    @Override
    protected Map<String, Object> arguments() {
        return Map.of("x-queue-type", "quorum", "x-delivery-limit", deliveryLimit());
    }

    @Override
    protected int deliveryLimit() {
        return 6;
    }

    @Override
    protected Cli mqsh(int port) {
        return Cli.in(home)
                .on(
                        "amqp1://guest:guest@127.0.0.1:" + port + "/" + vhost,
                        rabbit.api().url());
    }
}
