package mqsh.cli.driver.jms.artemis;

import jakarta.jms.JMSException;
import org.apache.activemq.artemis.api.core.Interceptor;
import org.apache.activemq.artemis.core.protocol.core.Packet;
import org.apache.activemq.artemis.core.protocol.core.impl.wireformat.MessagePacketI;
import org.apache.activemq.artemis.spi.core.protocol.RemotingConnection;

/**
 * Hides each message's expiry from Artemis's client, by moving it into the far future. Otherwise the client would have
 * the broker remove a message that has expired by this machine's clock, which may be ahead of the broker's.
 */
final class HiddenExpiry implements Interceptor {
    private static final long FAR = 1L << 62;

    @Override
    public boolean intercept(Packet packet, RemotingConnection connection) {
        if (packet instanceof MessagePacketI carrier && carrier.getMessage().getExpiration() > 0) {
            carrier.getMessage().setExpiration(carrier.getMessage().getExpiration() | FAR);
        }
        return true;
    }

    /** The message's real expiry; 0 if it never expires. */
    static long of(jakarta.jms.Message message) throws JMSException {
        return message.getJMSExpiration() & ~FAR;
    }
}
