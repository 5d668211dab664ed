package mqsh.cli.driver.activemq;

import mqsh.cli.error.UsageException;

/** Refuses a name that ActiveMQ would read as a list, a wildcard or a name with options, over any protocol. */
public final class ActiveMqNames {
    private ActiveMqNames() {}

    public static void requireOneQueue(String queue) {
        requireOne("queue", queue);
    }

    public static void requireOne(String kind, String name) {
        if (!name.equals(name.strip()) || name.matches("(?s).*[,?].*|(.*\\.)?[*>](\\..*)?")) {
            throw new UsageException("to ActiveMQ, '" + name + "' is not one " + kind
                    + ": a comma makes a list, * and > are wildcards, ? begins options, and outer spaces are cut. Name one "
                    + kind);
        }
    }
}
