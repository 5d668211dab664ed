package mqsh.model.version;

/**
 * Why RabbitMQ refuses a setting, and which of its versions do.
 *
 * @param from the first that refuses; {@link RabbitMqVersion#UNKNOWN} if the oldest do
 * @param until the first that no longer does; {@link RabbitMqVersion#UNKNOWN} if the newest do
 */
public record Refusal(String problem, RabbitMqVersion from, RabbitMqVersion until) {
    public static Refusal always(String problem) {
        return new Refusal(problem, RabbitMqVersion.UNKNOWN, RabbitMqVersion.UNKNOWN);
    }

    public static Refusal from(RabbitMqVersion first, String problem) {
        return new Refusal(problem + ", from RabbitMQ " + first, first, RabbitMqVersion.UNKNOWN);
    }

    public static Refusal until(RabbitMqVersion accepting, String problem) {
        return new Refusal(problem + ", before RabbitMQ " + accepting, RabbitMqVersion.UNKNOWN, accepting);
    }

    /**
     * Whether that version refuses the setting. An unknown product, and the embedded broker, refuse only what every
     * RabbitMQ version does.
     */
    public boolean holdsOn(RabbitMqVersion version) {
        return version.isKnown()
                ? version.isAtLeast(from) && !(until.isKnown() && version.isAtLeast(until))
                : !from.isKnown() && !until.isKnown();
    }
}
