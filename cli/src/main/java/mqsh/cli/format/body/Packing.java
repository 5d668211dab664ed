package mqsh.cli.format.body;

import io.airlift.compress.zstd.ZstdInputStream;
import io.airlift.compress.zstd.ZstdOutputStream;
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
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** A compression. Each has a class of its own, since Java loads the libraries that a class names when it checks it. */
enum Packing {
    GZIP {
        @Override
        InputStream unpacking(InputStream in) throws IOException {
            return new GZIPInputStream(in);
        }

        @Override
        OutputStream packing(OutputStream out) throws IOException {
            return new GZIPOutputStream(out);
        }
    },
    ZLIB {
        @Override
        InputStream unpacking(InputStream in) {
            return new InflaterInputStream(in);
        }

        @Override
        OutputStream packing(OutputStream out) {
            return new DeflaterOutputStream(out);
        }
    },
    /** Without zlib's header, as .NET writes it. */
    DEFLATE {
        @Override
        InputStream unpacking(InputStream in) {
            return new InflaterInputStream(in, new Inflater(true)) {
                @Override
                public void close() {
                    inf.end();
                }
            };
        }

        @Override
        OutputStream packing(OutputStream out) {
            return new DeflaterOutputStream(out, new Deflater(Deflater.DEFAULT_COMPRESSION, true)) {
                @Override
                public void close() throws IOException {
                    finish();
                    def.end();
                }
            };
        }
    },
    BZIP2 {
        @Override
        InputStream unpacking(InputStream in) throws IOException {
            return new BZip2CompressorInputStream(in, true);
        }

        @Override
        OutputStream packing(OutputStream out) throws IOException {
            return new BZip2CompressorOutputStream(out, BZip2CompressorOutputStream.MIN_BLOCKSIZE);
        }
    },
    XZ {
        @Override
        InputStream unpacking(InputStream in) throws IOException {
            return new XZInputStream(in, XZ_MEMORY_KIB);
        }

        @Override
        OutputStream packing(OutputStream out) throws IOException {
            return new XZOutputStream(out, new LZMA2Options(LZMA2Options.PRESET_MIN));
        }
    },
    ZSTD {
        @Override
        InputStream unpacking(InputStream in) {
            return new ZstdInputStream(in);
        }

        @Override
        OutputStream packing(OutputStream out) throws IOException {
            return new ZstdOutputStream(out);
        }
    },
    BROTLI {
        @Override
        InputStream unpacking(InputStream in) throws IOException {
            return new BrotliInputStream(in);
        }

        @Override
        OutputStream packing(OutputStream out) {
            return new StoredBrotli(out);
        }
    };

    /** What the strongest of xz's presets needs. */
    private static final int XZ_MEMORY_KIB = 66 * 1024;

    abstract InputStream unpacking(InputStream in) throws IOException;

    abstract OutputStream packing(OutputStream out) throws IOException;

    /** By a content encoding, or by Celery's media type. */
    static Optional<Packing> named(String name) {
        return Optional.ofNullable(
                switch (name.replace("application/", "").replace("x-", "")) {
                    case "gzip" -> GZIP;
                    case "zlib" -> ZLIB;
                    case "deflate" -> DEFLATE;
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

    /** The three wrappings of deflate go by each other's names: Celery's gzip is zlib. */
    Packing asFoundIn(byte[] bytes) {
        if (this != GZIP && this != ZLIB && this != DEFLATE) {
            return this;
        }
        int header = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        return isGzip(bytes) ? GZIP : (header & 0x8F00) == 0x0800 && header % 31 == 0 ? ZLIB : this;
    }

    /** Null if there is more than the limit. */
    byte @Nullable [] unpack(byte[] bytes, int limit) {
        try (InputStream in = unpacking(new ByteArrayInputStream(bytes))) {
            byte[] start = in.readNBytes(limit + 1);
            return start.length > limit ? null : start;
        } catch (IOException | RuntimeException e) {
            throw new BodyException("the body does not unpack as " + label(), e);
        }
    }

    byte[] pack(byte[] bytes) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = packing(packed)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
