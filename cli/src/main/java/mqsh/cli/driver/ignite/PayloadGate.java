package mqsh.cli.driver.ignite;

import java.util.UUID;
import java.util.function.Predicate;
import org.apache.ignite.Ignite;
import org.apache.ignite.internal.managers.communication.GridIoMessage;
import org.apache.ignite.internal.managers.communication.GridIoUserMessage;
import org.apache.ignite.internal.util.IgniteUtils;
import org.apache.ignite.lang.IgniteRunnable;
import org.apache.ignite.plugin.extensions.communication.Message;
import org.apache.ignite.spi.communication.CommunicationListener;
import org.apache.ignite.spi.communication.CommunicationSpi;

/**
 * With peer class loading, Ignite fetches the class that a message names from its sender, and then no longer holds it
 * against the list of allowed ones. So such a message is stopped as it comes off the socket.
 */
record PayloadGate(CommunicationListener<Message> next, Predicate<String> allowed, DropLog log)
        implements CommunicationListener<Message> {
    /** A cluster takes no node whose SPI is a subclass, and the SPI does not give out its listener. */
    @SuppressWarnings("unchecked")
    static void install(Ignite ignite, Predicate<String> allowed, DropLog log) {
        CommunicationSpi<Message> sockets = ignite.configuration().getCommunicationSpi();
        sockets.setListener(new PayloadGate(IgniteUtils.field(sockets, "lsnr"), allowed, log));
    }

    @Override
    public void onMessage(UUID sender, Message message, IgniteRunnable done) {
        if (message instanceof GridIoMessage envelope
                && envelope.message() instanceof GridIoUserMessage user
                && user.deploymentClassName() != null
                && !allowed.test(user.deploymentClassName())) {
            log.missed(user.deploymentClassName());
            done.run();
        } else {
            next.onMessage(sender, message, done);
        }
    }

    @Override
    public void onDisconnected(UUID node) {
        next.onDisconnected(node);
    }
}
