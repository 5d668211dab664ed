package mqsh.cli.driver.jms.activemq;

import jakarta.jms.ConnectionFactory;
import java.util.Optional;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import org.apache.activemq.ConnectionClosedException;
import org.apache.activemq.ConnectionFailedException;
import org.apache.activemq.MaxFrameSizeExceededException;

/** Connects with ActiveMQ Classic's client, and explains its errors. */
record ActiveMqConnector(OpenWireUrl openWireUrl) implements Connector {
    static {
        XPathSelector.install();
    }

    @Override
    public BrokerUrl url() {
        return openWireUrl.url();
    }

    @Override
    public ConnectionFactory factory() {
        return openWireUrl.factory();
    }

    @Override
    public Optional<Exception> probe() {
        return openWireUrl.probe();
    }

    @Override
    public Optional<Failure> explain(Throwable cause) {
        if (cause instanceof IllegalArgumentException
                && String.valueOf(cause.getMessage()).startsWith("Invalid connect parameters")) {
            return Optional.of(OpenWireUrl.notTaken(cause));
        }
        if (cause instanceof MaxFrameSizeExceededException) {
            return Optional.of(new RefusedException(
                    "a message is too large for " + name() + " (" + cause.getMessage()
                            + "). Raise wireFormat.maxFrameSize on its connector",
                    cause));
        }
        return cause instanceof ConnectionClosedException || cause instanceof ConnectionFailedException
                ? Optional.of(new CannotConnectException(
                        name(), probe().<Throwable>map(found -> found).orElse(cause)))
                : Optional.empty();
    }
}
