package mqsh.cli.shell;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.command.HelpPages;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The command tree as a flat table of what may be typed where. The shell and the completion scripts both work from it. */
final class Vocabulary {
    /** The path of the options that every command takes. */
    static final String EVERYWHERE = "*";

    /** The word of the entry for every argument after the numbered ones, where the last may be repeated. */
    private static final String FURTHER_ARGUMENTS = "...";

    /** The labels of the values that name something on the broker, each with the command that lists those. */
    private static final Map<String, String> LISTED_BY = Map.of(
            "TOPIC",
            "topic",
            "EXCHANGE",
            "exchange",
            "VHOST",
            "vhost",
            "USER",
            "user",
            "POLICY",
            "policy",
            "SHOVEL",
            "shovel",
            "UPSTREAM",
            "federation",
            "CONNECTION",
            "connection",
            "CHANNEL",
            "channel",
            "FLAG",
            "feature");

    /** The usual values of options and arguments that take free text, by command and by option or label. */
    private static final Map<String, String> CHOICES = Map.ofEntries(
            Map.entry("queue create --type", "classic,quorum,stream"),
            Map.entry("queue migrate --type", "classic,quorum,stream"),
            Map.entry("exchange create --type", "direct,fanout,topic,headers"),
            Map.entry("bind --match", "all,any"),
            Map.entry("unbind --match", "all,any"),
            Map.entry("topology show --format", "tree,mermaid,dot,html"),
            Map.entry("topology export --format", "json,yaml"),
            Map.entry("top --sort", "messages,in,out,consumers,name"),
            Map.entry("policy set --apply-to", "all,queues,exchanges,classic_queues,quorum_queues,streams"),
            Map.entry("limit set LIMIT", "max-connections,max-queues,max-channels"),
            Map.entry("limit delete LIMIT", "max-connections,max-queues,max-channels"));

    /**
     * One thing that may follow a command.
     *
     * @param path the command, such as {@code /queue/show}; empty at the start of a line
     * @param word a subcommand, an option, or the number of an argument
     * @param kind {@code command}, {@code flag}, or what a value is: one that {@link LiveNames} lists, such as
     *     {@code queue}; {@code file}, {@code text}, or {@code =one,of,these}
     */
    record Entry(String path, String word, String kind, String label, String description) {
        boolean isCommand() {
            return kind.equals("command");
        }

        boolean isArgument() {
            return Character.isDigit(word.charAt(0));
        }
    }

    /**
     * A position in a command line: the command, how many of its arguments precede, and any option that awaits a value.
     */
    record Place(String path, int arguments, @Nullable Entry option) {}

    private final Map<String, List<Entry>> byPath = new LinkedHashMap<>();

    static Vocabulary of(CommandLine root) {
        Vocabulary vocabulary = new Vocabulary();
        vocabulary.add("", root.getCommandSpec());
        return vocabulary;
    }

    Vocabulary withBuiltins() {
        for (Builtin builtin : Builtin.values()) {
            add(new Entry("", builtin.word(), "command", "", builtin.description));
            String kind = switch (builtin) {
                case CONNECT -> "context";
                case STOP -> "job";
                case HELP ->
                    under("").stream()
                            .filter(Entry::isCommand)
                            .map(Entry::word)
                            .collect(Collectors.joining(",", "=", ""));
                default -> "text";
            };
            add(new Entry("/" + builtin.word(), "0", kind, builtin.arguments, ""));
        }
        return this;
    }

    List<Entry> all() {
        return byPath.values().stream().flatMap(List::stream).toList();
    }

    List<Entry> under(String path) {
        return Stream.of(path, EVERYWHERE)
                .flatMap(key -> byPath.getOrDefault(key, List.of()).stream())
                .toList();
    }

    Place place(List<String> words) {
        Place place = new Place("", 0, null);
        for (String word : words) {
            place = after(place, word);
        }
        return place;
    }

    Place after(Place place, String word) {
        Entry known = place.option() == null ? find(place.path(), word) : null;
        if (known != null && known.isCommand()) {
            return new Place(place.path() + "/" + word, 0, null);
        }
        if (place.option() != null || word.startsWith("-")) {
            return new Place(
                    place.path(),
                    place.arguments(),
                    known == null || known.kind().equals("flag") ? null : known);
        }
        return new Place(place.path(), place.arguments() + 1, null);
    }

    /** The kind of value that comes next at that position. */
    String expected(Place place) {
        Entry entry = place.option() != null ? place.option() : find(place.path(), String.valueOf(place.arguments()));
        entry = entry == null ? find(place.path(), FURTHER_ARGUMENTS) : entry;
        return entry == null ? "text" : entry.kind();
    }

    private @Nullable Entry find(String path, String word) {
        return under(path).stream()
                .filter(entry -> entry.word().equals(word))
                .findFirst()
                .orElse(null);
    }

    private void add(Entry entry) {
        byPath.computeIfAbsent(entry.path(), unused -> new ArrayList<>()).add(entry);
    }

    private void add(String path, CommandSpec command) {
        // Reflection returns fields in no fixed order, and the generated scripts must not vary.
        List<OptionSpec> options = new ArrayList<>(command.options());
        options.sort(Comparator.comparing(OptionSpec::longestName));
        for (OptionSpec option : options) {
            for (String name : names(option)) {
                add(new Entry(
                        option.scopeType() == CommandLine.ScopeType.INHERIT ? EVERYWHERE : path,
                        name,
                        option.arity().min() == 0 ? "flag" : kind(option, option.longestName()),
                        option.paramLabel(),
                        HelpPages.summary(option.description())));
            }
        }
        int index = 0;
        for (PositionalParamSpec argument : command.positionalParameters()) {
            if (argument.hidden()) {
                continue;
            }
            String label = argument.paramLabel();

            add(new Entry(
                    path,
                    String.valueOf(index++),
                    kind(argument, ""),
                    argument.arity().min() == 0 && !label.contains("[") ? "[" + label + "]" : label,
                    ""));
            if (argument.isMultiValue() && (label.equals("QUEUE") || LISTED_BY.containsKey(label))) {
                add(new Entry(path, FURTHER_ARGUMENTS, kind(argument, ""), label, ""));
            }
        }
        for (CommandLine subcommand : new LinkedHashSet<>(command.subcommands().values())) {
            CommandSpec spec = subcommand.getCommandSpec();
            add(new Entry(
                    path,
                    spec.name(),
                    "command",
                    "",
                    HelpPages.summary(spec.usageMessage().description())));
            add(path + "/" + spec.name(), spec);
        }
    }

    private static List<String> names(OptionSpec option) {
        List<String> names = new ArrayList<>(List.of(option.names()));
        if (option.negatable()) {
            names.add(option.longestName().replaceFirst("--", "--no-"));
        }
        return option.hidden() || option.inherited() ? List.of() : names;
    }

    /** The kind of an option's value or, where {@code option} is empty, of an argument. */
    private static String kind(ArgSpec argument, String option) {
        String label = argument.paramLabel().split(" ", 2)[0];
        if (option.equals("--output")) {
            return "=json,raw,text";
        }
        if (argument.completionCandidates() != null) {
            return "=" + String.join(",", argument.completionCandidates()).toLowerCase(Locale.ROOT);
        }
        String choices = CHOICES.get((argument.command().qualifiedName() + " " + (option.isEmpty() ? label : option))
                .substring("mqsh ".length()));
        if (choices != null) {
            return "=" + choices;
        }
        if (option.endsWith("-context") || label.equals("CONTEXT")) {
            return "context";
        }
        if (option.equals("--vhost")) {
            return "vhost";
        }
        if (option.equals("--durable")
                || (option.isEmpty() && argument.command().name().equals("unsubscribe"))) {
            return LiveNames.SUBSCRIPTION;
        }
        if (option.equals("--client-id")) {
            return LiveNames.CLIENT;
        }
        if (LISTED_BY.containsKey(label)) {
            return LISTED_BY.get(label);
        }
        // With --durable, the QUEUE argument may be a topic.
        if (label.equals("DEST")
                || (label.equals("QUEUE")
                        && option.isEmpty()
                        && argument.command().findOption("--durable") != null)) {
            return LiveNames.DESTINATION;
        }
        if (option.equals("--queue") || label.equals("QUEUE")) {
            return "queue";
        }

        if (argument.type() == Path.class || label.matches("(FILE|DIR|PEM).*") || option.equals("--jar")) {
            return "file";
        }
        return "text";
    }
}
