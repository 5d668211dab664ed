package mqsh.cli.fault;

import java.util.Map;

class StompFaultsOn40IT extends StompOnRabbitMqFaults {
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
}
