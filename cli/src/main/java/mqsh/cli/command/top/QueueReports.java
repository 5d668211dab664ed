package mqsh.cli.command.top;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.command.Invocation;
import mqsh.cli.output.Console;
import mqsh.cli.output.Escapes;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Words;

/** What {@code top} shows of one queue. It runs mqsh's own commands, so their safety rules and their refusals hold here too. */
record QueueReports(Invocation invocation, QueueRow.Id queue) {
    /** Limits the output of a peek, whose bodies may be megabytes each. */
    private static final int MOST_CHARACTERS = 200_000;

    private record Printed(List<String> lines, boolean succeeded) {}

    List<String> consumersAndBindings(Cancellation cancellation) {
        List<String> lines = new ArrayList<>(List.of("", "Consumers"));
        lines.addAll(indented(run(
                cancellation, "consumer", "list", "--queue=" + queue.name(), "--columns", "tag,prefetch,connection")));
        lines.addAll(List.of("", "Bindings"));
        lines.addAll(indented(
                run(cancellation, "bindings", "--queue=" + queue.name(), "--columns", "source,key,arguments")));
        return lines;
    }

    List<String> peek(Cancellation cancellation) {
        return run(cancellation, "peek", "queue://" + queue.name()).lines();
    }

    /** A table with only its heading has no rows. */
    private static List<String> indented(Printed table) {
        return table.succeeded() && table.lines().size() == 1
                ? List.of("  none")
                : table.lines().stream().map(line -> "  " + line).toList();
    }

    /** Runs a command, and captures its standard output and standard error together. */
    private Printed run(Cancellation cancellation, String... command) {
        List<String> line = new ArrayList<>(List.of(command));
        line.addAll(List.of("-o", "text"));
        if (queue.vhost() != null) {
            line.add("--vhost=" + queue.vhost());
        }
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        int status = invocation
                .session()
                .withConsole(Console.of(InputStream.nullInputStream(), printed, printed, ""))
                .execute(line, cancellation);
        String text = printed.toString(UTF_8);
        String shown = text.length() <= MOST_CHARACTERS
                ? text
                : text.substring(0, MOST_CHARACTERS) + "\n… For the rest: mqsh peek " + Words.shellWord(queue.name());
        return new Printed(
                shown.lines()
                        .map(each -> Escapes.line(each.replace("\t", "    ")))
                        .toList(),
                status == 0);
    }
}
