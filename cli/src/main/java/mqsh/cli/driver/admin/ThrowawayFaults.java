package mqsh.cli.driver.admin;

/** The capability to inject faults into a JMS broker. Only a broker that {@code serve --broker} runs has it. */
public interface ThrowawayFaults {
    /** Such a broker's name is this prefix followed by the port of its API. */
    String NAME_PREFIX = "mqsh-serve-";

    String DROP_PATH = "/api/mqsh/faults/drop";

    /** Closes every client's connection. Returns false, having done nothing, for any other broker. */
    boolean dropConnections();
}
