package mqsh.mqtt;

/** A packet is malformed, or asks what is not allowed. It ends the connection. */
public final class MqttRefusal extends RuntimeException {
    private final Reason reason;

    MqttRefusal(Reason reason, String why) {
        super(why);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
