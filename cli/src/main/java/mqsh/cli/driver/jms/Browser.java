package mqsh.cli.driver.jms;

import java.util.Optional;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import org.jspecify.annotations.Nullable;

/** A queue's messages, none of which is kept from other consumers. It waits for the broker no longer than its lease would. */
public interface Browser extends AutoCloseable {

    /** Null after the last. If the broker has left some out, it fails instead. */
    jakarta.jms.@Nullable Message next() throws Exception;

    /** See {@link mqsh.cli.driver.Source#withheldBodies}. */
    default Optional<String> withheldBodies() {
        return Optional.empty();
    }

    @Override
    void close();

    static Failure undecodable(long position, Object from) {
        return new RefusedException("the result is partial: the client library cannot decode message " + position
                + " of " + from + ". Pass over it with --selector");
    }
}
