package mqsh.cli.driver;

/** The capability of a JMS broker to misbehave, which it has only if {@code serve --broker} runs it. */
public interface ThrowawayFaults {
    /** Such a broker is named so, and then by the port of its API. */
    String NAME_PREFIX = "mqsh-serve-";

    String DROP_PATH = "/api/mqsh/faults/drop";

    /** Closes every client's connection. Returns false, having done nothing, for any other broker. */
    boolean dropConnections();
}
