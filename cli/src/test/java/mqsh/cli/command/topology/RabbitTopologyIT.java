package mqsh.cli.command.topology;

import mqsh.testing.ManagementApi;
import mqsh.testing.RabbitMq;

class RabbitTopologyIT extends LiveTopologyContract {
    @Override
    ManagementApi api() {
        return RabbitMq.node().api();
    }

    @Override
    String amqpUrl(String vhost) {
        return RabbitMq.node().amqpUrl(vhost);
    }
}
