package mqsh.cli.incident;

import java.util.List;
import mqsh.server.Protocol;

class DryRunTest extends OnOneBroker implements DryRunContract {
    @Override
    public List<String> urls() {
        return List.of(broker.amqpUrl(), broker.amqpUrl().replace("amqp:", "amqp1:"), broker.url(Protocol.STOMP));
    }
}
