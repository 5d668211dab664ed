package mqsh.cli.fault;

import java.util.Map;

/** With a low limit, a few cuts are enough to leave a message at its limit behind others that have failed less. */
class LowLimitFaultsDrill extends QuorumQueueFaultsIT {
    @Override
    protected Map<String, Object> arguments() {
        return Map.of("x-queue-type", "quorum", "x-delivery-limit", deliveryLimit());
    }

    @Override
    protected int deliveryLimit() {
        return 10;
    }
}
