package mqsh.cli.command.topology;

import mqsh.testing.ApiClient;
import mqsh.testing.RabbitMq;

class RabbitTopologyIT extends LiveTopologyContract {
    @Override
    ApiClient api() {
        return RabbitMq.node().api();
    }

    @Override
    String amqpUrl(String vhost) {
        return RabbitMq.node().amqpUrl(vhost);
    }
}
