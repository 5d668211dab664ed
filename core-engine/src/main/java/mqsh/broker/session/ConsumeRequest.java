package mqsh.broker.session;

import mqsh.broker.service.Quota;
import mqsh.model.FieldTable;

/** How a client wants to consume. An empty tag asks the broker for one. */
public record ConsumeRequest(String queue, String tag, boolean autoAck, boolean exclusive, FieldTable arguments) {
    long quotaBytes() {
        return Quota.bytesOfConsumer(queue + tag, arguments);
    }
}
