package mqsh.cli.driver.management;

import com.fasterxml.jackson.databind.JsonNode;
import mqsh.model.version.RabbitMqVersion;

/** What a broker says that it is. The embedded broker says RabbitMQ, on the platform mqsh. */
public record ServerIdentity(String product, String version, boolean embedded) {
    static ServerIdentity of(JsonNode overview) {
        String product = overview.path("product_name").asText("RabbitMQ");
        String version = overview.path("rabbitmq_version").asText();
        // A distribution may rename the product, but only RabbitMQ and the embedded broker give that version.
        return version.isEmpty()
                ? new ServerIdentity(product, overview.path("lavinmq_version").asText(), false)
                : new ServerIdentity("RabbitMQ", version, product.equals("mqsh"));
    }

    /** Empty for another product, whose numbers say nothing of RabbitMQ's rules. */
    public String rabbitMqVersion() {
        return product.equals("RabbitMQ") ? version : "";
    }

    /** Unknown for another product. */
    public RabbitMqVersion series() {
        return RabbitMqVersion.parse(rabbitMqVersion());
    }

    /** Whether it is a RabbitMQ, real or embedded, of a version that can be read. */
    public boolean isKnown() {
        return series().isKnown();
    }

    /** The RabbitMQ version whose restrictions apply. Unknown for the embedded broker, which accepts what any does. */
    public RabbitMqVersion refusingAs() {
        return embedded ? RabbitMqVersion.UNKNOWN : series();
    }

    /**
     * Whether its AMQP 0-9-1 hides parts of AMQP 1.0 messages from mqsh. RabbitMQ before 4.0 keeps them in headers, and
     * the embedded broker passes them on.
     */
    public boolean hidesAmqp1Parts() {
        return !embedded && isAtLeast(RabbitMqVersion.V4_0);
    }

    /** False for another product. */
    public boolean isAtLeast(RabbitMqVersion series) {
        return series().isAtLeast(series);
    }

    @Override
    public String toString() {
        return embedded ? "mqsh's embedded broker" : (product + " " + version).strip();
    }
}
