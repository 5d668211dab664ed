package mqsh.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import mqsh.cli.command.ExitCode;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Console;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.OutputTarget;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** A script's outcome in the XML of Ant's JUnit task, which CI servers read. Each command is a test case. */
final class JUnitReport implements AutoCloseable {
    private static final int MAX_KEPT_BYTES = 16 * 1024;
    private static final int MAX_NAME_CHARACTERS = 200;

    private static final class Case {
        final String name;
        final ByteArrayOutputStream out = new ByteArrayOutputStream(0);
        final ByteArrayOutputStream err = new ByteArrayOutputStream(0);
        boolean begun;
        long nanos;
        volatile @Nullable Failure failure;

        Case(String name) {
            this.name = name;
        }
    }

    private final Path file;
    private final String script;
    private final Writer writer;
    private final Map<Integer, Case> cases = new LinkedHashMap<>();

    /** Opens the file now, so that a bad path stops the script before it starts, and no old report outlives a crash. */
    JUnitReport(Path file, String script) {
        this.file = file;
        this.script = script;
        try {
            Files.createDirectories(file.getParent());
            writer = Files.newBufferedWriter(file);
        } catch (IOException e) {
            throw unwritable(UsageException::new, e);
        }
    }

    /** A command that is announced and never begun counts as skipped. */
    void announce(int line, String command) {
        cases.put(line, new Case(line + ": " + command.substring(0, Math.min(command.length(), MAX_NAME_CHARACTERS))));
    }

    /** Returns the same streams, with the start of what is written to them kept for a failure's report. */
    Console begin(int line, Console console) {
        Case begun = at(line);
        begun.begun = true;
        begun.nanos = System.nanoTime();
        return new Console(
                console.in(),
                new Keeping(console.out(), begun.out),
                new Keeping(console.err(), begun.err),
                console.inIsTerminal(),
                console.outIsTerminal(),
                console.errIsTerminal(),
                console.inputIsData());
    }

    void end(int line) {
        at(line).nanos = System.nanoTime() - at(line).nanos;
    }

    void fail(int line, Failure failure) {
        at(line).failure = failure;
    }

    @Override
    public void close() {
        try (writer) {
            XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(writer);
            xml.writeStartDocument("UTF-8", "1.0");
            xml.writeCharacters("\n");
            xml.writeStartElement("testsuite");
            xml.writeAttribute("name", legal(script));
            xml.writeAttribute("tests", count(test -> true));
            xml.writeAttribute("failures", count(test -> test.failure != null));
            xml.writeAttribute("errors", "0");
            xml.writeAttribute("skipped", count(test -> !test.begun));
            xml.writeAttribute(
                    "time",
                    seconds(cases.values().stream()
                            .mapToLong(test -> test.nanos)
                            .sum()));
            for (Case test : cases.values()) {
                write(xml, test);
            }
            xml.writeCharacters("\n");
            xml.writeEndDocument();
            xml.flush();
        } catch (IOException | XMLStreamException e) {
            throw unwritable(UnexpectedException::new, e);
        }
    }

    private void write(XMLStreamWriter xml, Case test) throws XMLStreamException {
        xml.writeCharacters("\n  ");
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", legal(script));
        xml.writeAttribute("name", legal(test.name));
        xml.writeAttribute("time", seconds(test.nanos));
        Failure failure = test.failure;
        if (!test.begun) {
            xml.writeEmptyElement("skipped");
        } else if (failure != null) {
            String message = Words.withoutPasswords(failure.getMessage());
            xml.writeStartElement("failure");
            xml.writeAttribute("message", legal(message));
            xml.writeAttribute("type", "exit " + ExitCode.statusOf(failure));
            xml.writeCharacters(legal(Words.withoutPasswords(test.err.toString(UTF_8)) + message));
            xml.writeEndElement();
            xml.writeStartElement("system-out");
            xml.writeCharacters(legal(Words.withoutPasswords(test.out.toString(UTF_8))));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    private Case at(int line) {
        return requireNonNull(cases.get(line));
    }

    private String count(Predicate<Case> which) {
        return Long.toString(cases.values().stream().filter(which).count());
    }

    private static String seconds(long nanos) {
        return String.format(Locale.ROOT, "%.3f", nanos / 1e9);
    }

    /** XML 1.0 has no way to write control characters, non-characters or half a surrogate pair. */
    private static String legal(String text) {
        return Escapes.block(text).replaceAll("[\\x{FFFE}\\x{FFFF}\\p{Cs}]", "?");
    }

    private static final class Keeping extends FilterOutputStream implements OutputTarget.Tee {
        private final ByteArrayOutputStream kept;

        Keeping(OutputStream real, ByteArrayOutputStream kept) {
            super(real);
            this.kept = kept;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            kept.write(bytes, offset, Math.min(length, Math.max(0, MAX_KEPT_BYTES - kept.size())));
            out.write(bytes, offset, length);
        }

        @Override
        public OutputStream original() {
            return out;
        }
    }

    private Failure unwritable(Failure.Kind kind, Exception cause) {
        return kind.create("cannot write the report " + file + ": " + Causes.reason(cause), cause);
    }
}
