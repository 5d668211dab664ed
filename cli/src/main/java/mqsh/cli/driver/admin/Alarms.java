package mqsh.cli.driver.admin;

import java.util.List;

/** A broker that tells when it is too short of memory or disk to take messages. */
public interface Alarms {
    /** The alarms that are raised now, each in a few words, such as {@code the store is 100% full}. */
    List<String> inEffect();
}
