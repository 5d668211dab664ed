package mqsh.cli.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Enumeration;
import java.util.Iterator;

/** Text files as editors and PowerShell save them. Never for message bodies, which are bytes. */
public final class TextInput {
    private TextInput() {}

    private static boolean startsAsUtf16(byte[] bytes) {
        return bytes.length >= 2 && ((bytes[0] == -1 && bytes[1] == -2) || (bytes[0] == -2 && bytes[1] == -1));
    }

    /** The same text as UTF-8 without a byte order mark. It reads the first bytes now. */
    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes an Enumeration.
    public static InputStream asUtf8(InputStream raw) throws IOException {
        PushbackInputStream in = new PushbackInputStream(raw, 3);
        // A short first line from a pipe must not wait for a third byte.
        byte[] start = in.readNBytes(1);
        in.unread(start);
        start = in.readNBytes(start.length == 1 && start[0] < 0 ? 3 : 0);
        if (!new String(start, UTF_8).equals("\uFEFF")) {
            in.unread(start);
        }
        if (!startsAsUtf16(start)) {
            return in;
        }
        Iterator<String> lines = new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_16))
                .lines()
                .iterator();
        return new SequenceInputStream(new Enumeration<InputStream>() {
            @Override
            public boolean hasMoreElements() {
                return lines.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return new ByteArrayInputStream((lines.next() + "\n").getBytes(UTF_8));
            }
        });
    }
}
