package mqsh.cli.command;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Finds the mqsh command for the words of another tool, such as {@code list_queues}, {@code browse} or {@code ls}. */
public final class ForeignCommands {
    /** Phrases that cannot be worked out from a verb and a noun. A hyphen or an underscore counts as a space. */
    private static final WordTable PHRASES = new WordTable("""
            send: publish message, send message, put message
            receive: get message, get messages, receive message, consumer next, consumer --destination
            receive: queue get, consumer --message-count, consumer --messageCount
            peek: list messages, show messages, queue view, stream view, stream get
            dump: data exp, stream backup, queue backup, queue export
            replay: data imp, stream restore, queue import
            dead-letters: dead letter, dead letters
            dead-letters retry: redrive, requeue, retry, resubmit, reprocess
            queue list: dstat, query, queue stat, queue stats, queue report, wc, du, depth, lag
            queue list: list unresponsive queues
            queue show: quorum status, queue count, count
            queue migrate: queue update, queue edit, queue alter, queue convert, stream edit, alter
            bind: queue bind, exchange bind
            unbind: queue unbind, exchange unbind
            topology show: info, tree, graph
            topology export: data print, export definitions
            status: show overview, cluster status, bstat, server info, server report, account info, df
            nodes: show memory, memory breakdown, server list, server ls
            check: health check, node health check, server check, check node, check running, check local, check alarms
            check: check port, check protocol, check virtual, check certificate, check if
            check --queue: check queue
            wait: await startup, await online, is running
            connection list: users connections, user connections, ps, who, netstat, clients
            connection close: kill, disconnect, kick
            user password: change password, clear password, passwd, user reset, passwords
            user tags: set user tags
            vhost update --tracing: trace on
            vhost update --no-tracing: trace off
            policy list --operator: list operator policies, operator policies list
            policy set --operator: set operator policy, operator policies declare
            policy delete --operator: clear operator policy, operator policies delete
            feature list --deprecated: list deprecated features, deprecated features
            shovel list: shovel status
            federation list: federation status
            api parameters: list parameters, parameters
            api global-parameters: list global parameters, global parameters
            api whoami: whoami
            shovel create: set parameter shovel
            federation create: set parameter federation
            api: set parameter, clear parameter, curl
            context add: login, configure
            context use: use, cd, switch
            context show: pwd
            local stop: stop, shutdown
            peek --where: grep, search, find
            subscribe: tail -f
            --version: version
            """);

    /** Other words for mqsh's commands. A word may have several meanings, and the first that fits counts. */
    private static final WordTable SYNONYMS = new WordTable("""
            send: publish, pub, put, produce, producer, post, push, enqueue, write, emit, echo
            receive: get, consume, consumer, recv, pop, read, pull, fetch, dequeue, take, drain, next
            subscribe: sub, listen, tail, follow
            tap: trace, sniff, firehose, spy, tcpdump
            peek: browse, browser, view, cat, head, less, more, inspect, messages
            request: req, rpc, call, rr, ask
            reply: respond, responder
            dump: backup, save, record
            replay: restore, load
            move: mv, transfer
            copy: cp
            dead-letters: dlq, dlx, dead, deadletters, deadletter, errors, failed
            queue: q, stream, str
            exchange: ex
            topic: address, subscription, subject
            topology: definitions, defs
            status: overview, cluster, report, alarms, listeners
            check: health, healthcheck
            doctor: ping, rtt, diagnose, diagnostics, authenticate
            top: watch, monitor, stats, htop, observer
            connection: conn, client, user connection
            vhost: virtual host
            permission: perm, acl
            topic-permission: topic permission, user topic permission
            permission: user permission
            limit: vhost limit, user limit
            federation: upstream, federation upstream
            feature: feature flag, flag
            bench: perf, perftest, benchmark, latency
            serve: server, start, broker
            context: profile, config, ctx, env
            run: source, exec
            shell: repl, interactive
            manual: man, docs
            list: ls, ll, dir, status
            show: info, describe, get, stat, inspect, view, cat
            create: declare, add, new, mk, mkdir, touch
            delete: rm, remove, del, drop, destroy, rmdir
            purge: clear, empty, flush, truncate
            delete: clear, unset, revoke
            close: kill, delete, rm, disconnect
            add: create, new, set, save
            set: create, declare, add, grant
            remove: rm, delete, del
            use: select, switch
            update: set, edit
            patch: update, edit
            apply: import, load, restore
            export: dump, save, backup
            lint: validate, check
            diff: compare
            retry: redrive, requeue, replay, resubmit
            list: show
            """);

    /** Words that say nothing about which command is meant, such as the names of the tools themselves. */
    private static final Set<String> FILLERS = Set.of(
            "rabbitmqctl",
            "rabbitmqadmin",
            "rabbitmq",
            "rabtap",
            "amqp",
            "artemis",
            "activemq",
            "mosquitto",
            "mqtt",
            "nats",
            "kafka",
            "console",
            "mqsh",
            "all");

    /** The groups in which a verb without a noun is looked for. */
    private static final List<String> USUAL_GROUPS = List.of("queue", "topology");

    private static final Map<String, String> BINDING_VERBS =
            Map.of("list", "bindings", "create", "bind", "delete", "unbind");

    private final Catalog catalog;

    ForeignCommands(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Whether another tool has a command of this name, which is then no typing mistake. */
    public static boolean isKnown(String word) {
        return !SYNONYMS.meanings(word).isEmpty() || !PHRASES.meanings(word).isEmpty();
    }

    /** @param typed the line from its first command word on */
    Optional<String> suggest(List<String> typed) {
        List<String> words = words(typed);
        if (words.isEmpty()) {
            return Optional.empty();
        }
        String first = words.get(0);
        return phrase(typed)
                .or(() -> verbAndNoun(words))
                .or(() -> first.endsWith("s") && SYNONYMS.meanings(first).isEmpty()
                        ? inGroup(first, "list")
                        : Optional.empty())
                .or(() -> among(first, catalog.names()))
                .or(() -> USUAL_GROUPS.stream()
                        .flatMap(group -> inGroup(group, first).stream())
                        .findFirst());
    }

    /** The command for the longest known phrase with which the line begins. */
    static Optional<String> phrase(List<String> typed) {
        List<String> words = words(typed);
        for (int length = words.size(); length > 0; length--) {
            List<String> meanings = PHRASES.meanings(String.join(" ", words.subList(0, length)));
            if (!meanings.isEmpty()) {
                return Optional.of(meanings.get(0));
            }
        }
        return Optional.empty();
    }

    /** The known command that the word means, as a plural or as a synonym. */
    static Optional<String> among(String word, Collection<String> known) {
        List<String> forms = List.of(
                word, word.replaceFirst("s$", ""), word.replaceFirst("ies$", "y"), word.replaceFirst("es$", ""));
        return Stream.concat(forms.stream(), forms.stream().flatMap(form -> SYNONYMS.meanings(form).stream()))
                .filter(known::contains)
                .findFirst();
    }

    private static List<String> words(List<String> typed) {
        return typed.stream()
                .limit(3)
                .flatMap(word -> word.startsWith("-")
                        ? Stream.of(word)
                        : Stream.of(word.toLowerCase(Locale.ROOT).split("[-_]")))
                .filter(word -> !FILLERS.contains(word))
                .toList();
    }

    /** In either order, as in {@code declare queue} and {@code feature_flags list}. The longest noun wins. */
    private Optional<String> verbAndNoun(List<String> words) {
        for (int length = Math.min(3, words.size() - 1); length > 0; length--) {
            String nounFirst = String.join(" ", words.subList(0, length));
            String nounLast = String.join(" ", words.subList(1, length + 1));
            Optional<String> command = inGroup(nounFirst, words.get(length)).or(() -> inGroup(nounLast, words.get(0)));
            if (command.isPresent()) {
                return command;
            }
        }
        return Optional.empty();
    }

    private Optional<String> inGroup(String noun, String verb) {
        if (noun.matches("bindings?")) {
            return among(verb, BINDING_VERBS.keySet()).map(BINDING_VERBS::get);
        }
        if (noun.matches("nodes?")) {
            return among(verb, List.of("list", "show")).map(unused -> "nodes");
        }
        return among(noun, catalog.names())
                .flatMap(group -> among(
                                verb,
                                new CommandLine(catalog.type(group))
                                        .getSubcommands()
                                        .keySet())
                        .map(subcommand -> group + " " + subcommand));
    }
}
