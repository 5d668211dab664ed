package mqsh.cli.driver;

import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The capability to send a request and receive its reply, and to find where a reply should go. */
public interface Requesting {
    /**
     * Where answers will arrive.
     *
     * @param address goes into the request's reply-to property; null if the protocol has no use for one
     * @param correlated answers carry the request's correlation id, and any others are to be left alone
     * @param source listens from before the request is sent
     * @param onceSent gives the source to read, for the ids that answers may carry; if it is another, it closes the first
     */
    record Replies(
            @Nullable String address, boolean correlated, Source source, Function<Set<String>, Source> onceSent) {
        public Replies(@Nullable String address, boolean correlated, Source source) {
            this(address, correlated, source, ids -> source);
        }
    }

    /**
     * Starts listening for the answers to requests that will be sent to {@code request.from()}.
     *
     * @param replyTo where the user expects them; null for the broker's usual way, such as a private queue
     */
    Replies listenForReplies(ReadRequest request, @Nullable Destination replyTo);

    /** Where the answer to this request belongs, if it says. */
    Optional<Destination> replyDestination(Delivery request);
}
