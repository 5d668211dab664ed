package mqsh.broker.service;

import mqsh.broker.error.ReplyCode;
import mqsh.model.PublicApi;

/**
 * How much a broker takes on.
 *
 * @param memoryBytes publishers are blocked while messages, definitions and consumers together take more than this
 * @param messageBytes the largest body
 * @param definitionBytes how much of the memory virtual hosts, queues, exchanges and bindings may take
 * @param consumerBytes how much of it channels and consumers may take
 */
@PublicApi
public record BrokerLimits(
        long memoryBytes, int messageBytes, long definitionBytes, long consumerBytes, int connections) {
    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
    private static final int MAX_MESSAGE_BYTES = 128 << 20;
    private static final int MAX_CONNECTIONS = 10_000;
    private static final int HEAP_BYTES_PER_CONNECTION = 96 << 10;

    /** The other limits follow the heap. */
    public BrokerLimits(long memoryBytes, int messageBytes) {
        this(memoryBytes, messageBytes, HEAP_BYTES / 20 * 3, HEAP_BYTES / 20, (int)
                Math.min(MAX_CONNECTIONS, HEAP_BYTES / HEAP_BYTES_PER_CONNECTION));
    }

    /** 40% of the heap, and no body above 128 MiB or a tenth of the heap. */
    public static BrokerLimits forThisHeap() {
        return new BrokerLimits(HEAP_BYTES / 5 * 2, (int) Math.min(MAX_MESSAGE_BYTES, HEAP_BYTES / 10));
    }

    public void checkMessageSize(long bodyBytes) {
        if (bodyBytes < 0 || bodyBytes > messageBytes) {
            throw ReplyCode.PRECONDITION_FAILED.because("message size " + Long.toUnsignedString(bodyBytes)
                    + " is larger than configured max size " + messageBytes);
        }
    }
}
