package mqsh.cli.incident;

import java.util.List;
import mqsh.cli.testing.OnRabbitMq;

class DryRunIT extends OnRabbitMq implements DryRunContract {
    @Override
    public List<String> urls() {
        return List.of(rabbit.amqpUrl(vhost), rabbit.amqpUrl(vhost).replace("amqp:", "amqp1:"));
    }
}
