package mqsh.cli.driver;

import java.util.Set;
import mqsh.cli.support.Environment;

/** One kind of broker. Its classes load only when a URL names it. */
public interface Driver {
    /** What a URL's scheme alone says about the commands that apply. */
    enum Family {
        RABBITMQ,
        EMBEDDED,
        AMQP1,
        ACTIVEMQ,
        ARTEMIS,
        IBM_MQ,
        JNDI,
        STOMP,
        AJAX,
        MQTT,
        IGNITE
    }

    Family family();

    /** Checks the target and returns at once: a broker connects on first use. */
    Broker open(Target target, Environment environment);

    /** The options that this driver understands. Any other that the user gives is reported as unsupported. */
    default Set<DriverOption> options() {
        return Set.of();
    }

    /** Called after its brokers are closed. One instance serves all the targets of a scheme. */
    default void close() {}
}
