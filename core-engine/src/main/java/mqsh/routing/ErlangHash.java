package mqsh.routing;

/** Erlang's {@code phash2} and its {@code exs1024} generator, on which RabbitMQ's choice of a hash bucket rests. */
final class ErlangHash {
    // The hashes of three atoms.
    static final int UNDEFINED = 45_914_356;
    static final int TRUE = 506_293;
    static final int FALSE = 7_111_573;

    private static final int GOLDEN_RATIO = 0x9E3779B9;
    private static final int BINARY_SEED = 0x08D12E65;
    private static final int[] SHIFTS = {13, 8, 13, 12, 16, 5, 3, 10, 15};
    private static final int BLOCK_BYTES = 12;
    private static final int STATE_WORDS = 16;
    private static final long LOW_21_BITS = (1 << 21) - 1;

    private ErlangHash() {}

    /** Bob Jenkins's lookup2, cut to 27 bits. */
    static int ofBinary(byte[] bytes) {
        int[] state = {GOLDEN_RATIO, GOLDEN_RATIO, BINARY_SEED};
        int tail = bytes.length - bytes.length % BLOCK_BYTES;
        for (int i = 0; i < bytes.length; i++) {
            int word = i % BLOCK_BYTES / 4;
            // In the last block, the third word's lowest byte is kept for the length.
            state[word] += (bytes[i] & 0xFF) << (8 * (i % 4 + (i >= tail && word == 2 ? 1 : 0)));
            if (i % BLOCK_BYTES == BLOCK_BYTES - 1) {
                mix(state);
            }
        }
        if (bytes.length > 0) {
            state[2] += bytes.length;
            mix(state);
        }
        return state[2] & ((1 << 27) - 1);
    }

    /** Jump consistent hashing (Lamping and Veach): O(log buckets). */
    static long bucket(long key, long buckets) {
        long[] state = seeded(key);
        long bucket = 0;
        for (long jump = 0, draw = 0; jump < buckets; draw++) {
            bucket = jump;
            long first = state[(int) (draw % STATE_WORDS)];
            int at = (int) ((draw + 1) % STATE_WORDS);
            long second = state[at] ^ (state[at] << 31);
            state[at] = first ^ (first >>> 30) ^ second ^ (second >>> 11);
            double uniform = (double) ((state[at] * 1_181_783_497_276_652_981L) >>> 1) / 0x1p63;
            jump = (long) ((double) (bucket + 1) / uniform);
        }
        return bucket;
    }

    private static long[] seeded(long key) {
        long base = lowBits(key) + 1;
        long seed = (lowBits(base * 2_097_131) << 43)
                | (lowBits(base * 2_097_133) << 22)
                | (lowBits(base * 2_097_143) << 1)
                | 1;
        long[] state = new long[STATE_WORDS];
        for (int i = STATE_WORDS - 1; i >= 0; i--) {
            seed ^= seed >>> 12;
            seed ^= seed << 25;
            seed ^= seed >>> 27;
            state[i] = seed * 2_685_821_657_736_338_717L;
        }
        return state;
    }

    private static long lowBits(long value) {
        return value & LOW_21_BITS;
    }

    private static void mix(int[] state) {
        for (int round = 0; round < SHIFTS.length; round++) {
            int word = round % 3;
            int last = state[(word + 2) % 3];
            state[word] -= state[(word + 1) % 3] + last;
            state[word] ^= word == 1 ? last << SHIFTS[round] : last >>> SHIFTS[round];
        }
    }
}
