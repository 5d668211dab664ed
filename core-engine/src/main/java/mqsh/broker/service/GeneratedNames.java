package mqsh.broker.service;

import java.util.Base64;
import java.util.concurrent.ThreadLocalRandom;

/** Names that the broker makes up. */
public final class GeneratedNames {
    public static final String NODE = "mqsh@localhost";

    private GeneratedNames() {}

    public static String unique(String prefix) {
        byte[] bytes = new byte[16];
        ThreadLocalRandom.current().nextBytes(bytes);
        return prefix + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
