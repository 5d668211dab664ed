package mqsh.bench;

import mqsh.testing.ApiClient;

/** A virtual host on an AMQP broker on loopback, where guest may do anything. */
record BenchTarget(int amqpPort, int httpPort, String vhost) {
    String url() {
        return "amqp://guest:guest@127.0.0.1:" + amqpPort + "/" + ApiClient.segment(vhost);
    }

    String api() {
        return "http://guest:guest@127.0.0.1:" + httpPort;
    }
}
