package mqsh.cli.fault;

import java.util.Map;

class StompFaultsOn43IT extends StompOnRabbitMqFaults {
    @Override
    protected String series() {
        return "4.3";
    }

    @Override
    protected Map<String, Object> arguments() {
        return Map.of("x-queue-type", "quorum");
    }

    @Override
    protected int deliveryLimit() {
        return 20;
    }
}
