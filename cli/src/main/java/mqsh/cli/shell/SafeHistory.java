package mqsh.cli.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.Causes;
import mqsh.cli.support.PrivateFiles;
import org.jline.reader.impl.history.DefaultHistory;
import org.jspecify.annotations.Nullable;

/** The shell's history, in which {@code ${PASSWORD}} stands in place of every password. */
final class SafeHistory extends DefaultHistory {
    /** The history file, or null if it cannot be created. The history then lasts only as long as this shell. */
    static @Nullable Path file(Invocation invocation) {
        Path file = invocation.environment().stateDirectory().resolve("history");
        try {
            if (!Files.exists(file)) {
                Files.createDirectories(file.getParent());
                PrivateFiles.replace(file, "");
            }
            return file;
        } catch (IOException e) {
            invocation.notices().warn("the history will not be kept: cannot write " + file + ": " + Causes.reason(e));
            return null;
        }
    }

    /** As in other shells, a line that begins with a space is left out. */
    @Override
    public void add(Instant time, String line) {
        if (!line.startsWith(" ")) {
            Lexer.statements(line).forEach(statement -> super.add(time, statement.withoutPasswords(line)));
        }
    }
}
