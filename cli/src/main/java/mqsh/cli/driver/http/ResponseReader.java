package mqsh.cli.driver.http;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Reads the answer to one request, past any interim ones such as {@code 102 Processing}. */
final class ResponseReader {
    private static final int MAX_HEAD_BYTES = 256 << 10;
    private static final int MAX_BODY_BYTES = 512 << 20;

    private final InputStream in;
    private int headBytes;
    private boolean keepsAlive;

    ResponseReader(InputStream in) {
        this.in = in;
    }

    WebResponse read(String method) throws IOException {
        String statusLine;
        int status;
        Map<String, List<String>> headers;
        do {
            headBytes = 0;
            statusLine = statusLine();
            status = (int) number(statusLine.substring(9, 12), 10);
            headers = headers();
        } while (status / 100 == 1);
        keepsAlive = statusLine.startsWith("HTTP/1.1") && !mentions(headers, "Connection", "close");
        boolean bodiless = method.equals("HEAD") || status == 204 || status == 304;
        return new WebResponse(status, headers, bodiless ? new byte[0] : body(headers));
    }

    /** Whether the connection can carry another request. */
    boolean keepsAlive() {
        return keepsAlive;
    }

    /** Checked byte by byte, since another protocol may never send a line's end. */
    private String statusLine() throws IOException {
        String start = "HTTP/1.";
        for (int i = 0; i < start.length(); i++) {
            if (nextByte() != start.charAt(i)) {
                throw malformed();
            }
        }
        String line = start + line();
        if (line.length() < 12) {
            throw malformed();
        }
        return line;
    }

    private Map<String, List<String>> headers() throws IOException {
        Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(); !line.isEmpty(); line = line()) {
            int colon = line.indexOf(':');
            if (colon > 0) {
                headers.computeIfAbsent(line.substring(0, colon), name -> new ArrayList<>())
                        .add(line.substring(colon + 1).strip());
            }
        }
        return headers;
    }

    private byte[] body(Map<String, List<String>> headers) throws IOException {
        if (mentions(headers, "Transfer-Encoding", "chunked")) {
            return chunks();
        }
        List<String> length = headers.get("Content-Length");
        if (length != null) {
            return exactly(number(length.get(0), 10), 0);
        }
        keepsAlive = false;
        byte[] rest = in.readNBytes(MAX_BODY_BYTES + 1);
        requireRoomFor(rest.length);
        return rest;
    }

    private byte[] chunks() throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (long size = chunkSize(); size > 0; size = chunkSize()) {
            body.writeBytes(exactly(size, body.size()));
            if (!line().isEmpty()) {
                throw malformed();
            }
        }
        headers();
        return body.toByteArray();
    }

    private long chunkSize() throws IOException {
        headBytes = 0;
        return number(line().split(";", 2)[0].strip(), 16);
    }

    private byte[] exactly(long length, int readBefore) throws IOException {
        requireRoomFor(length + readBefore);
        byte[] bytes = in.readNBytes((int) length);
        if (bytes.length < length) {
            throw new EOFException("it hung up in the middle of its answer");
        }
        return bytes;
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = nextByte(); next != '\n'; next = nextByte()) {
            if (++headBytes > MAX_HEAD_BYTES) {
                throw new ProtocolException("its answer has more than " + (MAX_HEAD_BYTES >> 10) + " KiB of headers");
            }
            if (next != '\r') {
                line.append((char) next);
            }
        }
        return line.toString();
    }

    private int nextByte() throws IOException {
        int next = in.read();
        if (next < 0) {
            throw new EOFException("it hung up");
        }
        return next;
    }

    private static void requireRoomFor(long bytes) throws ProtocolException {
        if (bytes > MAX_BODY_BYTES) {
            throw new ProtocolException("its answer is larger than " + (MAX_BODY_BYTES >> 20) + " MiB");
        }
    }

    private static long number(String digits, int radix) throws ProtocolException {
        try {
            return Integer.toUnsignedLong(Integer.parseUnsignedInt(digits, radix));
        } catch (NumberFormatException e) {
            throw malformed();
        }
    }

    private static boolean mentions(Map<String, List<String>> headers, String name, String word) {
        return String.join(",", headers.getOrDefault(name, List.of()))
                .toLowerCase(Locale.ROOT)
                .contains(word);
    }

    private static ProtocolException malformed() {
        return new ProtocolException("what it sent is not HTTP");
    }
}
