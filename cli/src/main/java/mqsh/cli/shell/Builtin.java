package mqsh.cli.shell;

import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;

/** The commands that exist only in the shell and in scripts. */
enum Builtin {
    CONNECT("URL|CONTEXT [OPTIONS]", "Use this broker from here on.", "connect amqp://app:${PASSWORD}@mq1/shop"),
    SET(
            "[NAME VALUE]",
            "Set a variable, or list those that were set.",
            "set ID $(receive orders --format '{{.json.id}}')"),
    UNSET("NAME", "Forget a variable.", "unset QUEUE"),
    ECHO("[TEXT...]", "Print a line.", "echo \"checking ${QUEUE}\""),
    UUID("", "Print a fresh id.", "set ID $(uuid)"),
    SLEEP("TIME", "Pause. To wait for a queue, wait is quicker and surer.", "sleep 500ms"),
    JOBS("", "List what runs in the background.", "jobs"),
    STOP("[JOB...]", "Stop these background jobs, or all.", "stop 1"),
    CLEAR("", "Clear the screen.", "clear"),
    HELP("[COMMAND]", "List the commands, or explain one.", "help queue create"),
    EXIT("[STATUS]", "Leave. So do quit and Ctrl-D.", "exit");

    final String arguments;
    final String description;
    final String example;

    Builtin(String arguments, String description, String example) {
        this.arguments = arguments;
        this.description = description;
        this.example = example;
    }

    static @Nullable Builtin named(String word) {
        return Stream.of(values())
                .filter(builtin -> builtin.word().equals(word.equals("quit") ? "exit" : word))
                .findFirst()
                .orElse(null);
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean onlyPrints() {
        return this == ECHO || this == UUID;
    }

    String synopsis() {
        return (word() + " " + arguments).strip();
    }

    Failure misused() {
        return new UsageException("write: " + synopsis() + ". For example: " + example);
    }
}
