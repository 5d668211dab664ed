package mqsh.cli.driver;

import java.util.Optional;
import java.util.OptionalLong;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;

/** The capability to replace a queue by another of the same name. */
public interface QueueRebuilding {
    /** The ready messages and the consumers, as the queue itself gives them. */
    record Load(long ready, long consumers) {}

    /**
     * The sole right to rebuild one queue. Changes go through the connection that holds it, so none is made once it is
     * lost; and it ends with that connection, so a kill leaves no lock behind.
     */
    interface Lock extends AutoCloseable {
        void declare(QueueDefinition queue);

        void declare(ExchangeDefinition exchange);

        void deleteQueue(String queue);

        void deleteExchange(String exchange);

        void bind(Binding binding);

        /** It is no error if there is none. */
        void unbind(Binding binding);

        Load load(String queue);

        /**
         * Empty if it has ready messages or consumers. Else how many came between the check and the deletion, which
         * only a classic queue rules out.
         */
        OptionalLong deleteIfIdle(QueueDefinition queue);

        @Override
        void close();
    }

    /** Empty while another connection holds the lock of that name. */
    Optional<Lock> lock(String name);

    /** Takes messages until the queue itself answers that it has none, or up to the request's limit. */
    Source sweep(ReadRequest request);
}
