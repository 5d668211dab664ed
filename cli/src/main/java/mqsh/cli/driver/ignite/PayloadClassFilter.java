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
 * Drops a message of a forbidden class as it comes off the socket. With peer class loading, Ignite would fetch that
 * class from the sender and skip its own list of allowed classes.
 */
record PayloadClassFilter(CommunicationListener<Message> next, Predicate<String> allowed, DroppedMessageLog log)
        implements CommunicationListener<Message> {
    /**
     * Wraps the listener by reflection, because a cluster refuses a node whose SPI is a subclass, and the SPI has no
     * getter for it.
     */
    @SuppressWarnings("unchecked")
    static void install(Ignite ignite, Predicate<String> allowed, DroppedMessageLog log) {
        CommunicationSpi<Message> sockets = ignite.configuration().getCommunicationSpi();
        sockets.setListener(new PayloadClassFilter(IgniteUtils.field(sockets, "lsnr"), allowed, log));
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
