package mqsh.cli.format.body;

import io.airlift.compress.zstd.ZstdInputStream;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.brotli.dec.BrotliInputStream;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/**
 * The streams of one {@link Compression}. Each has a class of its own, so that Java loads only the library that is
 * used.
 */
interface Compressor {
    InputStream decompressing(InputStream in) throws IOException;

    OutputStream compressing(OutputStream out) throws IOException;

    final class Gzip implements Compressor {
        @Override
        public InputStream decompressing(InputStream in) throws IOException {
            return new GZIPInputStream(in);
        }

        @Override
        public OutputStream compressing(OutputStream out) throws IOException {
            return new GZIPOutputStream(out);
        }
    }

    final class Zlib implements Compressor {
        @Override
        public InputStream decompressing(InputStream in) {
            return new InflaterInputStream(in);
        }

        @Override
        public OutputStream compressing(OutputStream out) {
            return new DeflaterOutputStream(out);
        }
    }

    /** Without zlib's header, as .NET writes it. */
    final class Deflate implements Compressor {
        @Override
        public InputStream decompressing(InputStream in) {
            return new InflaterInputStream(in, new Inflater(true)) {
                @Override
                public void close() {
                    inf.end();
                }
            };
        }

        @Override
        public OutputStream compressing(OutputStream out) {
            return new DeflaterOutputStream(out, new Deflater(Deflater.DEFAULT_COMPRESSION, true)) {
                @Override
                public void close() throws IOException {
                    finish();
                    def.end();
                }
            };
        }
    }

    /** A zip archive as Spring AMQP writes and expects it, with one entry named {@code amqp}. */
    final class Zip implements Compressor {
        private static final String ENTRY = "amqp";

        @Override
        public InputStream decompressing(InputStream in) throws IOException {
            ZipInputStream zip = new ZipInputStream(in);
            ZipEntry entry = zip.getNextEntry();
            if (entry == null || !entry.getName().equals(ENTRY)) {
                throw new IOException("it has no entry named " + ENTRY);
            }
            return zip;
        }

        @Override
        public OutputStream compressing(OutputStream out) throws IOException {
            ZipOutputStream zip = new ZipOutputStream(out);
            zip.putNextEntry(new ZipEntry(ENTRY));
            return zip;
        }
    }

    final class Bzip2 implements Compressor {
        @Override
        public InputStream decompressing(InputStream in) throws IOException {
            return new BZip2CompressorInputStream(in, true);
        }

        @Override
        public OutputStream compressing(OutputStream out) throws IOException {
            return new BZip2CompressorOutputStream(out, BZip2CompressorOutputStream.MIN_BLOCKSIZE);
        }
    }

    final class Xz implements Compressor {
        /** What the strongest of xz's presets needs. */
        private static final int MEMORY_KIB = 66 * 1024;

        @Override
        public InputStream decompressing(InputStream in) throws IOException {
            return new XZInputStream(in, MEMORY_KIB);
        }

        @Override
        public OutputStream compressing(OutputStream out) throws IOException {
            return new XZOutputStream(out, new LZMA2Options(LZMA2Options.PRESET_MIN));
        }
    }

    final class Zstd implements Compressor {
        @Override
        public InputStream decompressing(InputStream in) {
            return new ZstdInputStream(in);
        }

        @Override
        public OutputStream compressing(OutputStream out) throws IOException {
            return new ZstdOutputStream(out);
        }
    }

    final class Brotli implements Compressor {
        @Override
        public InputStream decompressing(InputStream in) throws IOException {
            return new BrotliInputStream(in);
        }

        @Override
        public OutputStream compressing(OutputStream out) {
            return new StoredBrotli(out);
        }
    }
}
