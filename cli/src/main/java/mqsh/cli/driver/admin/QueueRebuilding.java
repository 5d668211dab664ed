package mqsh.cli.driver.admin;

import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.model.Message;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import org.jspecify.annotations.Nullable;

/** The capability to replace a queue by another of the same name. */
public interface QueueRebuilding {
    /** The ready messages and the consumers, as the queue itself gives them. */
    record Load(long ready, long consumers) {}

    /**
     * What reached a queue between the check that it was empty and its deletion.
     *
     * @param rescued these messages exist only here, so the caller must publish them again
     * @param lost how many more were deleted with the queue
     * @param deleted false if the broker's answer was lost, so that the queue may still exist and hold these messages
     * @param doubt why more messages may have been lost; null only if the broker showed that these are all
     */
    record LateArrivals(
            List<Message> rescued,
            long lost,
            boolean deleted,
            @Nullable Failure doubt) {}

    /**
     * An exclusive lock for rebuilding one queue. Changes go through the connection that holds the lock, so none can be
     * made after it is lost. The lock ends with that connection, so a killed process leaves none behind.
     */
    interface Lock extends AutoCloseable {
        void declare(QueueDefinition queue);

        void declare(ExchangeDefinition exchange);

        void deleteQueue(String queue);

        void deleteExchange(String exchange);

        void bind(Binding binding);

        /** Does nothing if there is no such binding. */
        void unbind(Binding binding);

        Load load(String queue);

        /** Deletes the queue, unless it has ready messages or consumers. Empty if it was not deleted. */
        Optional<LateArrivals> deleteIfIdle(QueueDefinition queue);

        @Override
        void close();
    }

    /** Empty while another connection holds the lock of that name. */
    Optional<Lock> lock(String name);

    /** Takes messages until the queue itself answers that it has none, or up to the request's limit. */
    Source sweep(ReadRequest request);
}
