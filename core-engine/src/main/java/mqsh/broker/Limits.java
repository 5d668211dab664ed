package mqsh.broker;

/**
 * How much a broker takes on.
 *
 * @param memoryBytes publishers are blocked while messages take more than this
 * @param messageBytes the largest body
 */
public record Limits(long memoryBytes, int messageBytes) {
    private static final int MAX_MESSAGE_BYTES = 128 << 20;

    /** 40% of the heap for messages, and no body above 128 MiB or a tenth of the heap. */
    public static Limits forThisHeap() {
        long heap = Runtime.getRuntime().maxMemory();
        return new Limits(heap / 5 * 2, (int) Math.min(MAX_MESSAGE_BYTES, heap / 10));
    }

    public void checkMessageSize(long bodyBytes) {
        if (bodyBytes < 0 || bodyBytes > messageBytes) {
            throw ReplyCode.PRECONDITION_FAILED.because("message size " + Long.toUnsignedString(bodyBytes)
                    + " is larger than configured max size " + messageBytes);
        }
    }
}
