package mqsh.model.version;

import java.util.List;

/** A release series of RabbitMQ, such as 4.3, or {@link #UNKNOWN} for any other product. */
public record RabbitMqVersion(int major, int minor) {
    public static final RabbitMqVersion UNKNOWN = new RabbitMqVersion(0, 0);
    public static final RabbitMqVersion V3_10 = new RabbitMqVersion(3, 10);
    public static final RabbitMqVersion V4_0 = new RabbitMqVersion(4, 0);
    public static final RabbitMqVersion V4_3 = new RabbitMqVersion(4, 3);

    /** The version that the embedded broker imitates, and whose rules apply to a definitions file that names none. */
    public static final RabbitMqVersion CURRENT = V4_3;

    private static final List<RabbitMqVersion> TESTED = List.of(V3_10, V4_0, V4_3);

    /** From text such as {@code 4.3.6} or {@code 4.1.0-rc.1}. Anything else is {@link #UNKNOWN}. */
    public static RabbitMqVersion parse(String version) {
        String[] parts = version.split("\\.", 3);
        try {
            return parts.length < 2
                    ? UNKNOWN
                    : new RabbitMqVersion(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
        } catch (NumberFormatException notAVersion) {
            return UNKNOWN;
        }
    }

    public boolean isKnown() {
        return major > 0;
    }

    /** False for an unknown product. */
    public boolean isAtLeast(RabbitMqVersion other) {
        return major > other.major || (major == other.major && minor >= other.minor);
    }

    /**
     * The tested series whose rules may apply to this version: itself if it is tested, else its neighbours, or all if
     * it is unknown.
     */
    public List<RabbitMqVersion> nearestTested() {
        if (!isKnown()) {
            return TESTED;
        }
        int next = 0;
        while (next < TESTED.size() - 1 && !TESTED.get(next).isAtLeast(this)) {
            next++;
        }
        return TESTED.subList(next == 0 || isAtLeast(TESTED.get(next)) ? next : next - 1, next + 1);
    }

    @Override
    public String toString() {
        return isKnown() ? major + "." + minor : "unknown";
    }
}
