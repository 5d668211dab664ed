package mqsh.amqp1;

import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.impl.ProtonByteArrayBuffer;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.codec.DecoderState;
import org.apache.qpid.protonj2.codec.Encoder;
import org.apache.qpid.protonj2.codec.EncoderState;
import org.apache.qpid.protonj2.codec.decoders.ProtonDecoderFactory;
import org.jspecify.annotations.Nullable;

/** Qpid's encoder and decoder, for one thread. Malformed input causes an {@link InvalidValueException}. */
final class Codec {
    static final int MAX_NESTING = 32;

    private static final ThreadLocal<Codec> FOR_VALUES = ThreadLocal.withInitial(
            () -> new Codec(CodecFactory.getDefaultEncoder(), CodecFactory.getDefaultDecoder()));

    private final Encoder encoder;
    private final EncoderState encoding;
    private final Decoder decoder;
    private final DecoderState decoding;
    private final ProtonBuffer scratch = new ProtonByteArrayBuffer(128);

    private Codec(Encoder encoder, Decoder decoder) {
        this.encoder = encoder;
        this.encoding = encoder.newEncoderState();
        this.decoder = decoder;
        this.decoding = decoder.newDecoderState().setDepthLimit(MAX_NESTING);
    }

    static Codec forValues() {
        return FOR_VALUES.get();
    }

    /** A decoder remembers the descriptors that it meets, so each connection has its own. */
    static Codec forFrames() {
        return new Codec(CodecFactory.getDefaultEncoder(), ProtonDecoderFactory.create());
    }

    static Codec forLogin() {
        return new Codec(CodecFactory.getDefaultSaslEncoder(), ProtonDecoderFactory.createSasl());
    }

    static ProtonBuffer wrap(byte[] bytes, int from, int to) {
        return new ProtonByteArrayBuffer(bytes, from, to - from, to - from).setWriteOffset(to - from);
    }

    @Nullable
    Object read(ProtonBuffer in) {
        try {
            return decoder.readObject(in, decoding);
        } catch (RuntimeException e) {
            decoding.reset();
            throw new InvalidValueException("cannot decode AMQP 1.0: " + e.getMessage());
        }
    }

    void write(Object value, FieldWriter out) {
        scratch.clear();
        encoder.writeObject(scratch, encoding, value);
        ProtonByteArrayBuffer written = (ProtonByteArrayBuffer) scratch;
        int from = written.getReadableArrayOffset();
        out.bytes(written.getReadableArray(), from, from + scratch.getReadableBytes());
    }
}
