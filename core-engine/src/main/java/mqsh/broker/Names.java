package mqsh.broker;

import java.util.Base64;
import java.util.concurrent.ThreadLocalRandom;

/** Names that the broker makes up. */
final class Names {
    static final String NODE = "mqsh@localhost";

    private Names() {}

    static String unique(String prefix) {
        byte[] bytes = new byte[16];
        ThreadLocalRandom.current().nextBytes(bytes);
        return prefix + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
