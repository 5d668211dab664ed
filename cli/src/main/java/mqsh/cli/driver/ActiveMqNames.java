package mqsh.cli.driver;

import mqsh.cli.support.Failure;

/** How ActiveMQ reads a name, by whichever protocol it arrives. */
public final class ActiveMqNames {
    private ActiveMqNames() {}

    public static void requireOneQueue(String queue) {
        if (!queue.equals(queue.strip()) || queue.matches("(?s).*[,?].*|(.*\\.)?[*>](\\..*)?")) {
            throw Failure.usage(
                    "to ActiveMQ, '" + queue
                            + "' is not one queue: a comma makes a list, * and > are wildcards, ? begins options, and outer spaces are cut. Name one queue");
        }
    }
}
