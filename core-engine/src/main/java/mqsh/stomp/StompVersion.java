package mqsh.stomp;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The versions of the protocol. They differ in what a header may hold, and in how a message is acknowledged. */
public enum StompVersion {
    V1_0("1.0"),
    V1_1("1.1"),
    V1_2("1.2");

    public static final String ALL = "1.0,1.1,1.2";

    private final String number;

    StompVersion(String number) {
        this.number = number;
    }

    /** The newest in a list such as {@link #ALL}, or null if it has none of them. No list at all means 1.0. */
    public static @Nullable StompVersion newestOf(@Nullable String list) {
        List<String> offered = Arrays.stream((list == null ? "1.0" : list).split(","))
                .map(String::strip)
                .toList();
        StompVersion newest = null;
        for (StompVersion version : values()) {
            newest = offered.contains(version.number) ? version : newest;
        }
        return newest;
    }

    @Override
    public String toString() {
        return number;
    }
}
