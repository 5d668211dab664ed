package mqsh.cli.driver.amqp;

import mqsh.model.RabbitMqVersion;

/** What a broker says that it is when a connection opens. The embedded broker says RabbitMQ, on the platform mqsh. */
record ServerIdentity(String product, String version, boolean embedded) {
    static ServerIdentity of(Link link) {
        return new ServerIdentity(
                link.serverProperty("product"),
                link.serverProperty("version"),
                link.serverProperty("platform").equals("mqsh"));
    }

    /** Empty for another product, whose numbers say nothing of RabbitMQ's rules. */
    String rabbitMqVersion() {
        return product.equals("RabbitMQ") ? version : "";
    }

    /** Whether it is a RabbitMQ, real or embedded, of a version that can be read. */
    boolean isKnown() {
        return RabbitMqVersion.parse(rabbitMqVersion()).isKnown();
    }

    /** False for another product. */
    boolean isAtLeast(RabbitMqVersion series) {
        return RabbitMqVersion.parse(rabbitMqVersion()).isAtLeast(series);
    }

    @Override
    public String toString() {
        return embedded ? "mqsh's embedded broker" : (product + " " + version).strip();
    }
}
