package mqsh.cli.load;

/**
 * The first bytes of a body: who sent it, its number, and when it was due. Each byte is a printable character that
 * carries six bits, so that brokers which take only text leave it as it is.
 *
 * @param dueMicros since the start of the run
 */
record BodyStamp(int publisher, long sequence, long dueMicros) {
    static final int BYTES = 16;
    static final int MAX_PUBLISHERS = 1 << 12;
    static final byte FILLER = '?';

    static BodyStamp read(byte[] body) {
        return new BodyStamp((int) read(body, 0, 2), read(body, 2, 9), read(body, 9, BYTES));
    }

    void write(byte[] body) {
        write(body, 0, 2, publisher);
        write(body, 2, 9, sequence);
        write(body, 9, BYTES, dueMicros);
    }

    private static long read(byte[] body, int from, int to) {
        long value = 0;
        for (int i = from; i < to; i++) {
            value = (value << 6) | ((body[i] - FILLER) & 63);
        }
        return value;
    }

    private static void write(byte[] body, int from, int to, long value) {
        for (int i = from; i < to; i++) {
            body[i] = (byte) (FILLER + ((value >> (6 * (to - 1 - i))) & 63));
        }
    }
}
