package mqsh.cli.driver.stomp;

import mqsh.cli.driver.BrokerUrl;
import mqsh.stomp.StompVersion;

/**
 * What a server said of itself in its CONNECTED frame.
 *
 * @param server as in {@code RabbitMQ/3.13.7}; empty if it does not say
 * @param session empty if it does not say
 * @param host the one that answered
 */
record Greeting(String server, String session, StompVersion version, BrokerUrl.Host host) {
    String product() {
        return server.split("/", 2)[0];
    }

    String productVersion() {
        return server.substring(server.indexOf('/') + 1);
    }

    @Override
    public String toString() {
        return (server.replace('/', ' ') + " (STOMP " + version + ")").strip();
    }
}
