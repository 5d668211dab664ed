package mqsh.cli.command.listing;

import mqsh.testing.ManagementApi;
import mqsh.testing.RabbitMq;

class RabbitMqSelectionIT extends SelectionContract {
    @Override
    protected ManagementApi api() {
        return RabbitMq.node().api();
    }

    @Override
    protected String amqpUrl(String inVhost) {
        return RabbitMq.node().amqpUrl(inVhost);
    }
}
