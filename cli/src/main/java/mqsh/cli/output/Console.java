package mqsh.cli.output;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import mqsh.cli.error.UsageException;

/**
 * The three standard streams of a command, and which of them are terminals.
 *
 * @param inputIsData false if standard input carries the commands of a shell or script, so that no command may read a
 *     body from it
 */
public record Console(
        InputStream in,
        OutputStream out,
        OutputStream err,
        boolean inIsTerminal,
        boolean outIsTerminal,
        boolean errIsTerminal,
        boolean inputIsData) {
    /** Java cannot ask about each stream, so the launcher lists the descriptors that are terminals in a property. */
    @SuppressWarnings("SystemConsoleNull") // Only Java 22 to 24 have a console without a terminal.
    public static Console ofProcess() {
        String terminals = System.getProperty("mqsh.terminals");
        if (terminals == null) {
            terminals = System.console() == null ? "" : "012";
        }
        return of(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                terminals);
    }

    /** Takes the launcher's list of the descriptors that are terminals, such as {@code 02}. */
    public static Console of(InputStream in, OutputStream out, OutputStream err, String terminals) {
        return new Console(
                in, out, err, terminals.contains("0"), terminals.contains("1"), terminals.contains("2"), true);
    }

    public Console withoutDataInput() {
        return new Console(in, out, err, inIsTerminal, outIsTerminal, errIsTerminal, false);
    }

    public Console writingTo(OutputStream other) {
        return new Console(in, other, err, inIsTerminal, false, errIsTerminal, inputIsData);
    }

    /**
     * Standard input, for a command that reads data from it. If it carries commands, this fails with the advice
     * {@code otherwise}.
     */
    public InputStream data(String otherwise) {
        if (!inputIsData) {
            throw new UsageException("standard input carries the commands here. " + otherwise);
        }
        return in;
    }
}
