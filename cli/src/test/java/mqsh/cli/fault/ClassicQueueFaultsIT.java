package mqsh.cli.fault;

import java.util.Map;

class ClassicQueueFaultsIT extends RabbitMqFaults {
    @Override
    protected String series() {
        return "4.3";
    }

    @Override
    protected Map<String, Object> arguments() {
        return Map.of();
    }

    @Override
    protected int deliveryLimit() {
        return 0;
    }
}
