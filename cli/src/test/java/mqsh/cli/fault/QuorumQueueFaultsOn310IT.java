package mqsh.cli.fault;

import java.util.Map;

class QuorumQueueFaultsOn310IT extends RabbitMqFaults {
    @Override
    protected String series() {
        return "3.10";
    }

    @Override
    protected Map<String, Object> arguments() {
        return Map.of("x-queue-type", "quorum", "x-delivery-limit", 5);
    }

    @Override
    protected int deliveryLimit() {
        return 5;
    }

    @Override
    protected boolean browses() {
        return false;
    }

    @Override
    protected boolean filters() {
        return false;
    }
}
