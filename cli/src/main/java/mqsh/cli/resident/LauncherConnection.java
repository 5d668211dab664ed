package mqsh.cli.resident;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import mqsh.cli.command.ExitCode;

/**
 * The conversation with one launcher, whose side is {@code converse} in the script.
 *
 * <pre>
 * launcher   KEY PID ARGUMENTS TERMINALS
 * resident   PROOF STATUS          to exit with if the resident dies from here on. It hangs up to decline
 * launcher   go                    nothing runs without it, and after it the launcher starts no JVM
 * resident   write FD LENGTH, and that many bytes for printf %b | skip LENGTH | ping
 * launcher   ok, or bash's complaint and then failed; cancel at any time
 * resident   exit STATUS
 * </pre>
 */
final class LauncherConnection {
    /** The descriptors to which the launcher moves its standard streams during the conversation. */
    static final int IN = 6;

    static final int OUT = 7;
    static final int ERR = 8;

    private static final int GREETING_MILLIS = 5_000;
    private static final int LONGEST_LINE = 8_192;
    private static final int PIECE_BYTES = 16 * 1024;
    private static final String DONE = "";
    private static final String GONE = "the launcher has ended";

    record Greeting(long pid, int arguments, String terminals) {}

    private final Socket socket;
    private final InputStream in;
    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();

    LauncherConnection(Socket socket) throws IOException {
        this.socket = socket;
        this.in = new BufferedInputStream(socket.getInputStream(), 256);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(GREETING_MILLIS);
    }

    Greeting greeting(String key) throws IOException {
        String[] words = line().split(" ", -1);
        Declined.unless(
                words.length == 4 && MessageDigest.isEqual(key.getBytes(ISO_8859_1), words[0].getBytes(ISO_8859_1)),
                "a stranger");
        return new Greeting(Long.parseLong(words[1]), Integer.parseInt(words[2]), words[3]);
    }

    /** Returns once the launcher has handed its command over for good. */
    void offer(String proof, ExitCode ifLost) throws IOException {
        socket.setSoTimeout(0);
        send(proof + " " + ifLost.status());
        if (!line().equals("go")) {
            exit(ExitCode.INTERRUPTED.status());
            throw new Declined("a signal came first");
        }
    }

    /** Reads the launcher's answers and signals, until either side hangs up. */
    void listen(Runnable onSignal) {
        try {
            for (String complaint = GONE; ; ) {
                String line = line();
                switch (line) {
                    case "cancel" -> onSignal.run();
                    case "ok" -> answers.add(DONE);
                    case "failed" -> answers.add(complaint);
                    default -> complaint = line.isBlank() ? complaint : reasonIn(line);
                }
            }
        } catch (IOException hungUp) {
            answers.add(GONE);
        }
    }

    /** The end of bash's error message, which is the system's own text, as Java would report it. */
    private static String reasonIn(String complaint) {
        return complaint.substring(complaint.lastIndexOf(": ") + 1).strip();
    }

    /** Returns once the launcher has written it. */
    void write(int descriptor, byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; done += PIECE_BYTES) {
            byte[] piece = escaped(bytes, offset + done, Math.min(PIECE_BYTES, length - done));
            ask("write " + descriptor + " " + piece.length, piece);
        }
    }

    /** Escapes bytes for printf. A bash variable cannot hold byte 0, and bash uses bytes 1 and 127 internally. */
    private static byte[] escaped(byte[] bytes, int offset, int length) {
        ByteArrayOutputStream text = new ByteArrayOutputStream(length);
        for (int i = offset; i < offset + length; i++) {
            switch (bytes[i]) {
                case 0 -> text.writeBytes("\\x00".getBytes(ISO_8859_1));
                case 1 -> text.writeBytes("\\x01".getBytes(ISO_8859_1));
                case 127 -> text.writeBytes("\\x7f".getBytes(ISO_8859_1));
                case '\\' -> text.writeBytes("\\\\".getBytes(ISO_8859_1));
                default -> text.write(bytes[i]);
            }
        }
        return text.toByteArray();
    }

    /** Moves the position of its standard input, a file of at most that many bytes, to the end. */
    void skipInput(long length) throws IOException {
        ask("skip " + (length + 1), new byte[0]);
    }

    /** Once this returns, every signal that the launcher had got has been passed on. */
    void ping() throws IOException {
        ask("ping", new byte[0]);
    }

    void exit(int status) throws IOException {
        send("exit " + status);
    }

    private synchronized void ask(String request, byte[] payload) throws IOException {
        socket.getOutputStream().write((request + "\n" + new String(payload, ISO_8859_1)).getBytes(ISO_8859_1));
        try {
            String answer = answers.take();
            if (answer.equals(GONE)) {
                answers.add(GONE);
            }
            if (!answer.equals(DONE)) {
                throw new IOException(answer);
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }

    private void send(String line) throws IOException {
        socket.getOutputStream().write((line + "\n").getBytes(ISO_8859_1));
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0 || line.length() > LONGEST_LINE) {
                throw new IOException(GONE);
            }
            line.append((char) next);
        }
        return line.toString();
    }
}
