package mqsh.cli.command.listing;

import static org.assertj.core.api.Assertions.assertThat;

import mqsh.testing.ApiClient;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.Test;

class RabbitMqSelectionIT extends SelectionContract {
    @Override
    protected ApiClient api() {
        return RabbitMq.node().api();
    }

    @Override
    protected String amqpUrl(String inVhost) {
        return RabbitMq.node().amqpUrl(inVhost);
    }

    @Test
    void aMonitoringUserIsToldOfVirtualHostsWhoseQueuesAreHidden() {
        newVhost();

        assertThat(asUser("monitoring", "^$", "^$")
                        .ok("queue", "list", "--all-vhosts")
                        .err())
                .contains("has no permissions in virtual host");
    }
}
