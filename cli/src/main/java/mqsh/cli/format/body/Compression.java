package mqsh.cli.format.body;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.Deflater;
import org.jspecify.annotations.Nullable;

/** A compression of bodies. */
enum Compression {
    GZIP,
    ZLIB,
    DEFLATE,
    ZIP,
    BZIP2,
    XZ,
    ZSTD,
    BROTLI;

    /** The compression that a content encoding or Celery's media type names. */
    static Optional<Compression> named(String name) {
        return Optional.ofNullable(
                switch (name.replace("application/", "").replace("x-", "")) {
                    case "gzip" -> GZIP;
                    case "zlib" -> ZLIB;
                    case "deflate" -> DEFLATE;
                    case "zip" -> ZIP;
                    case "bz2", "bzip2" -> BZIP2;
                    case "lzma", "xz" -> XZ;
                    case "zstd" -> ZSTD;
                    case "br", "brotli" -> BROTLI;
                    default -> null;
                });
    }

    static boolean isGzip(byte[] bytes) {
        return bytes.length > 2 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b && bytes[2] == Deflater.DEFLATED;
    }

    /**
     * Tells gzip, zlib and raw deflate apart by their bytes, because senders mix up the names: Celery's "gzip" is zlib.
     */
    Compression asFoundIn(byte[] bytes) {
        if (this != GZIP && this != ZLIB && this != DEFLATE) {
            return this;
        }
        int header = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        return isGzip(bytes) ? GZIP : (header & 0x8F00) == 0x0800 && header % 31 == 0 ? ZLIB : this;
    }

    /** The decompressed bytes, or null if there are more than the limit. */
    byte @Nullable [] unpack(byte[] bytes, int limit) {
        try (InputStream in = compressor().decompressing(new ByteArrayInputStream(bytes))) {
            byte[] start = in.readNBytes(limit + 1);
            return start.length > limit ? null : start;
        } catch (IOException | RuntimeException e) {
            throw new BodyException("the body does not unpack as " + label(), e);
        }
    }

    byte[] pack(byte[] bytes) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = compressor().compressing(packed)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    private Compressor compressor() {
        return switch (this) {
            case GZIP -> new Compressor.Gzip();
            case ZLIB -> new Compressor.Zlib();
            case DEFLATE -> new Compressor.Deflate();
            case ZIP -> new Compressor.Zip();
            case BZIP2 -> new Compressor.Bzip2();
            case XZ -> new Compressor.Xz();
            case ZSTD -> new Compressor.Zstd();
            case BROTLI -> new Compressor.Brotli();
        };
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
