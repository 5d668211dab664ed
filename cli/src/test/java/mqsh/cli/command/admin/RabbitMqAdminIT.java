package mqsh.cli.command.admin;

import mqsh.testing.ManagementApi;
import mqsh.testing.RabbitMq;

class RabbitMqAdminIT extends AdminContract {
    @Override
    ManagementApi api() {
        return RabbitMq.node().api();
    }

    @Override
    String amqpUrl(String vhost) {
        return RabbitMq.node().amqpUrl(vhost);
    }
}
