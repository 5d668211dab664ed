package mqsh.cli.driver;

/** The capability to send messages. */
public interface Publishing {
    Publisher publisher(PublishRequest request, Publisher.Listener listener);
}
