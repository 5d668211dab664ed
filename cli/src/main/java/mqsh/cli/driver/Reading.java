package mqsh.cli.driver;

/** The capability to read messages. */
public interface Reading {
    /** Returns once the subscription is live, so that a message sent afterwards is heard. */
    Source read(ReadRequest request);
}
