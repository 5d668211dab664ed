package mqsh.cli.fault;

import java.util.Map;

class StompFaultsOn310IT extends StompOnRabbitMqFaults {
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
}
