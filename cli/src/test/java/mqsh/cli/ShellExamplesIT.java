package mqsh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import mqsh.cli.ExampleServers.Address;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Manual;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the mqsh lines of the manual's {@code sh} blocks. docs/contributing.md says how they are written. */
class ShellExamplesIT {
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)^(<!-- not run: [^\n]*\n```sh|```sh|<!-- given)\n(.*?)^(?:```|-->)$");
    private static final Pattern BROKER = Pattern.compile("(?!topic:|queue:)([a-z0-9+]+://|jms:|failover:).*");
    private static final Set<String> LISTENERS = Set.of("subscribe", "tap", "reply");

    /** What runs in place of the programs that only the reader has. */
    private static final Map<String, String> PROGRAMS = Map.of(
            "mvn test", "true",
            "./place-order.sh 42", "mqsh send invoices '{\"order\":42}'",
            "./import.sh", "mqsh send -e events -k order.placed hello --count 2",
            "python3 thrift_to_json.py", "cat",
            "protoc --decode_raw", "cat",
            "pass show mq/prod", "echo secret");

    /** In place of the page's, so that a slow machine passes too. */
    private static final Map<String, String> EASY_TARGETS = Map.of("--min-rate", "0.001", "--max-p99", "10m");

    private final Deque<Job> jobs = new ArrayDeque<>();
    private ExampleServers servers;
    private Cli mqsh;

    private record Job(String line, Cli.Running running) {}

    /** The reference is generated from the help, whose examples have no place for what they take as given. */
    static List<String> pagesWithExamples() throws IOException {
        List<String> pages = Manual.pagesWith(BLOCK).stream()
                .filter(page -> !page.equals("docs/commands.md"))
                .toList();
        assertThat(pages).contains("docs/connecting.md", "docs/testing.md");
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pagesWithExamples")
    void everyLineSucceeds(String page, @TempDir Path home) throws Exception {
        Path scripts = Files.createSymbolicLink(home.resolve("scripts"), Manual.ROOT.resolve("scripts"));
        try (ExampleServers started = new ExampleServers(home)) {
            servers = started;
            mqsh = Cli.in(home).with("CHECKOUT", Manual.ROOT.toString());
            export("MQSH_URL", "amqp://mq1");
            try {
                for (MatchResult block : Manual.found(BLOCK, page)) {
                    run(block);
                }
            } finally {
                jobs.forEach(job -> job.running().cancel());
                Files.delete(scripts);
            }
        }
    }

    private void run(MatchResult block) throws Exception {
        if (block.group(1).startsWith("<!-- not run")) {
            return;
        }
        boolean shown = block.group(1).equals("```sh");
        for (String line : block.group(2).replace("\\\n", " ").lines().toList()) {
            List<String> words = Manual.words(withStandIns(line));
            String program = words.isEmpty() ? "" : words.get(0);
            if (program.equals("export")) {
                String[] variable = words.get(1).split("=", 2);
                export(variable[0], variable[1]);
            } else if (program.matches("(scripts/)?mqsh")) {
                run(line, arguments(words));
            } else if (!shown) {
                check(line, mqsh.bash(line));
            }
        }
        while (shown && !jobs.isEmpty()) {
            Job job = jobs.pop();
            check(job.line(), job.running().interrupt());
        }
    }

    private static String withStandIns(String line) {
        String replaced = line;
        for (Map.Entry<String, String> program : PROGRAMS.entrySet()) {
            replaced = replaced.replace(program.getKey(), program.getValue());
        }
        return replaced;
    }

    private void export(String name, String value) throws IOException {
        if (name.equals("MQSH_URL")) {
            Address broker = servers.standInFor(value);
            mqsh = mqsh.on(broker.url(), broker.api());
        } else {
            mqsh = mqsh.with(name, value);
        }
    }

    /** Up to a redirection, with the test's own servers and free ports in place of those that the page names. */
    private List<String> arguments(List<String> words) throws IOException {
        List<String> arguments = new ArrayList<>();
        for (int i = 1; i < words.size() && !Manual.isOperator(words.get(i)); i++) {
            String option = words.get(i - 1);
            String word = words.get(i);
            if (option.endsWith("-port")) {
                arguments.add("0");
            } else if (EASY_TARGETS.containsKey(option)) {
                arguments.add(EASY_TARGETS.get(option));
            } else if (option.equals("--api")) {
                arguments.add(servers.standInFor(word).api());
            } else if (namesBroker(option, word)) {
                Address broker = servers.standInFor(word);
                arguments.addAll(List.of(broker.url(), option.equals("--to-url") ? "--to-api" : "--api", broker.api()));
            } else {
                arguments.add(word);
            }
        }
        return arguments;
    }

    private static boolean namesBroker(String option, String word) {
        if (Set.of("-u", "--url", "--to-url").contains(option)) {
            return !word.equals("mem:");
        }
        return BROKER.matcher(word).matches() && !option.equals("--allow-origin");
    }

    /** What lasts until Ctrl-C stays running to the end of the block, and a question is answered with yes. */
    private void run(String line, List<String> arguments) {
        if (arguments.contains("serve") && !arguments.contains("--")) {
            String own = arguments.contains("--broker") ? "--jms-port=0" : "--amqp-port=0";
            arguments.addAll(List.of(own, "--stomp-port=0", "--http-port=0"));
            start(line, arguments).awaitOut("://");
        } else if (!Collections.disjoint(arguments, LISTENERS)) {
            start(line, arguments).awaitListening();
        } else {
            if (!Collections.disjoint(arguments, Set.of("request", "receive")) && !arguments.contains("--timeout")) {
                arguments.add("--timeout=60s");
            }
            Cli asked = arguments.contains("top") ? mqsh : mqsh.atTerminal().withInput("y\n");
            check(line, asked.start(arguments.toArray(String[]::new)).finish());
        }
    }

    private Cli.Running start(String line, List<String> arguments) {
        jobs.push(new Job(line, mqsh.start(arguments.toArray(String[]::new))));
        return jobs.element().running();
    }

    private static void check(String line, Outcome outcome) {
        assertThat(outcome.status())
                .as("%s%n%s%s", line, outcome.out(), outcome.err())
                .isZero();
    }
}
