package mqsh.cli.command;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** What other tools call mqsh's commands and options. */
final class OtherWords {
    /** Each row is a word of mqsh's, and then others for it. A word may be in several. */
    private static final List<List<String>> COMMANDS = table("""
            send publish pub put produce producer post
            receive get consume consumer recv pop read
            subscribe sub listen tail follow
            tap trace sniff firehose
            peek browse view cat head inspect
            dump backup save record
            replay restore load
            move mv transfer
            copy cp
            dead-letters dlq dlx dead deadletters deadletter errors redrive requeue retry
            status overview health ping cluster_status
            top watch monitor stats
            bench perf perftest benchmark
            serve server start broker
            context profile config ctx
            topology definitions
            list ls
            show info describe get
            create declare add new mk
            delete rm remove del drop
            purge clear empty flush
            add create new
            set create declare add
            remove rm delete
            apply import
            """);

    private static final List<List<String>> OPTIONS = table("""
            --url --host --hostname --port --username --user --password --uri --base-uri --server --broker --brokerUrl
            --count --limit --max --messageCount --num
            --key --routing_key --routingkey --binding-key
            --header --headers --property
            --where --filter --grep
            --output --formatter --json
            --force --yes -y
            --ca-file --cacert --tls-ca-cert-file
            """);

    private static final Set<String> ARGUMENTS =
            Set.of("--queue", "--name", "--destination", "--topic", "--payload", "--body", "--message");

    /** What a verb without a noun most likely means. */
    private static final List<String> USUAL_GROUPS = List.of("queue", "topology");

    private OtherWords() {}

    private static List<List<String>> table(String text) {
        return text.lines().map(row -> List.of(row.split(" "))).toList();
    }

    private static Optional<String> among(List<List<String>> table, String word, Collection<String> known) {
        return table.stream()
                .filter(row -> row.contains(word) && known.contains(row.get(0)))
                .map(row -> row.get(0))
                .findFirst();
    }

    /** A sentence, which is empty if the option is no other tool's. */
    static String forOption(String option, CommandSpec command) {
        if (ARGUMENTS.contains(option) && !command.positionalParameters().isEmpty()) {
            return "Give it as an argument: " + command.qualifiedName() + " "
                    + command.positionalParameters().stream()
                            .map(PositionalParamSpec::paramLabel)
                            .collect(Collectors.joining(" "));
        }
        return among(OPTIONS, option, command.optionsMap().keySet())
                .map(ours -> ours.equals("--url")
                        ? "Name the broker and the login in one URL: -u amqp://USER:PASSWORD@HOST:PORT/VHOST"
                        : "Did you mean '" + ours + "'?")
                .orElse("");
    }

    /** One of the known commands, by its plural or by another tool's word. */
    static Optional<String> command(String word, Collection<String> known) {
        return Stream.of(word, word.replaceFirst("s$", ""), word.replaceFirst("ies$", "y"))
                .filter(known::contains)
                .findFirst()
                .or(() -> among(COMMANDS, word, known));
    }

    /** Also from a verb and a noun in either order, as in {@code declare queue} and {@code list_queues}. */
    static Optional<String> topLevel(List<String> typed, Catalog catalog) {
        List<String> words = typed.stream()
                .limit(2)
                .flatMap(word -> Stream.of(word.toLowerCase(Locale.ROOT).split("_", 2)))
                .limit(2)
                .toList();
        String first = words.get(0);
        Optional<String> pair = words.size() < 2
                ? Optional.empty()
                : pair(first, words.get(1), catalog).or(() -> pair(words.get(1), first, catalog));
        return pair.or(() -> first.endsWith("s")
                                && among(COMMANDS, first, catalog.names()).isEmpty()
                        ? pair(first, "list", catalog)
                        : Optional.empty())
                .or(() -> command(first, catalog.names()))
                .or(() -> USUAL_GROUPS.stream()
                        .flatMap(group -> pair(group, first, catalog).stream())
                        .findFirst());
    }

    private static Optional<String> pair(String noun, String verb, Catalog catalog) {
        if (noun.matches("bindings?")) {
            Map<String, String> ours = Map.of("list", "bindings", "create", "bind", "delete", "unbind");
            return command(verb, ours.keySet()).map(ours::get);
        }
        return command(noun, catalog.names())
                .flatMap(group -> command(
                                verb,
                                new CommandLine(catalog.type(group))
                                        .getSubcommands()
                                        .keySet())
                        .map(sub -> group + " " + sub));
    }
}
