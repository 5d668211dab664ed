package mqsh.cli.driver.stomp;

import mqsh.cli.driver.url.BrokerUrl;
import mqsh.stomp.StompVersion;

/**
 * What a server said of itself in its CONNECTED frame.
 *
 * @param serverHeader as in {@code RabbitMQ/3.13.7}; empty if it does not say
 * @param session empty if it does not say
 * @param host the one that answered
 */
record ConnectedFrame(String serverHeader, String session, StompVersion version, BrokerUrl.Host host) {
    String product() {
        return serverHeader.split("/", 2)[0];
    }

    String productVersion() {
        return serverHeader.substring(serverHeader.indexOf('/') + 1);
    }

    @Override
    public String toString() {
        return (serverHeader.replace('/', ' ') + " (STOMP " + version + ")").strip();
    }
}
