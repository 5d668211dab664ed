package mqsh.cli.driver.admin;

/** The capability to keep a topic's messages for a subscriber that is away. Reading with {@code --durable} makes one. */
public interface DurableSubscriptions {
    String DEFAULT_CLIENT_ID = "mqsh";

    record Id(String clientId, String name) {
        @Override
        public String toString() {
            return "durable subscription '" + name + "'" + (clientId.isEmpty() ? "" : " of client '" + clientId + "'");
        }
    }

    /** Ends the subscription and drops its messages. Throws {@code NotFoundException} if there is none. */
    void unsubscribe(Id subscription);
}
