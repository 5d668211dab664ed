package mqsh.cli.fault;

import java.util.Map;

class QuorumQueueFaultsOn40IT extends RabbitMqFaults {
    @Override
    protected String series() {
        return "4.0";
    }

    @Override
    protected Map<String, Object> arguments() {
        return Map.of("x-queue-type", "quorum");
    }

    @Override
    protected int deliveryLimit() {
        return 20;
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
