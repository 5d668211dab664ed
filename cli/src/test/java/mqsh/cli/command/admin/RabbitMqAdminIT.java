package mqsh.cli.command.admin;

import mqsh.testing.ApiClient;
import mqsh.testing.RabbitMq;

class RabbitMqAdminIT extends AdminContract {
    @Override
    ApiClient api() {
        return RabbitMq.node().api();
    }

    @Override
    String amqpUrl(String vhost) {
        return RabbitMq.node().amqpUrl(vhost);
    }
}
