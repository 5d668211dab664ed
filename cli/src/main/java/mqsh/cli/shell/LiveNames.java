package mqsh.cli.shell;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mqsh.cli.command.Session;
import mqsh.cli.error.Failure;
import mqsh.cli.output.Console;
import mqsh.cli.output.Escapes;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Json;

/** The names of queues, topics, subscriptions, exchanges and contexts, for completion. A slow or absent broker gives none, and no error. */
final class LiveNames {
    /** A queue's name, or topic://NAME. */
    static final String DESTINATION = "destination";

    static final String SUBSCRIPTION = "subscription";
    static final String CLIENT = "client";

    private static final long TIMEOUT_MILLIS = 3_000;
    private static final List<String> CHOOSING = List.of(
            "-u",
            "--url",
            "--context",
            "--vhost",
            "--api",
            "--ca-file",
            "--cert-file",
            "--key-file",
            "--http-header",
            "--jar");

    private final Supplier<Session> session;
    private final Map<List<String>, CompletableFuture<List<JsonNode>>> asked = new ConcurrentHashMap<>();

    LiveNames(Supplier<Session> session) {
        this.session = session;
    }

    Session session() {
        return session.get();
    }

    /** Clears the cache after a command, which may have changed the names. */
    void forget() {
        asked.clear();
    }

    /** @param line the words so far, whose options may choose another broker */
    static List<String> listing(String kind, List<String> line) {
        String listed = switch (kind) {
            case InapplicableWords.KIND -> "context";
            case DESTINATION -> "queue";
            case SUBSCRIPTION, CLIENT -> "topic";
            default -> kind;
        };
        List<String> command = new ArrayList<>(List.of(listed, "list", "-o", "json"));
        command.addAll(choosing(line));
        return command;
    }

    private static List<String> choosing(List<String> line) {
        List<String> command = new ArrayList<>();
        for (int i = 0; i < line.size(); i++) {
            if (CHOOSING.contains(line.get(i).split("=", 2)[0])) {
                command.addAll(line.subList(
                        i, Math.min(line.size() - 1, line.get(i).contains("=") ? i : i + 1) + 1));
            }
        }
        // An option that ends the line is the one being completed.
        if (!command.isEmpty() && CHOOSING.contains(command.get(command.size() - 1))) {
            command.remove(command.size() - 1);
        }
        return command;
    }

    List<String> of(String kind, List<String> line) {
        if (kind.equals(InapplicableWords.KIND)) {
            return InapplicableWords.after(line, choosing(line), session());
        }
        List<JsonNode> rows = rows(kind, line);
        Stream<String> names = switch (kind) {
            case DESTINATION ->
                Stream.concat(
                        names(rows.stream()),
                        isAnswered(kind, line)
                                ? names(rows("topic", line).stream()).map(topic -> "topic://" + topic)
                                : Stream.empty());
            case SUBSCRIPTION -> names(subscriptions(rows, line));
            case CLIENT ->
                subscriptions(rows, line).map(row -> row.path("client_id").asText(""));
            default -> names(rows.stream());
        };
        return names.filter(name -> !name.isEmpty() && name.equals(Escapes.line(name)))
                .distinct()
                .toList();
    }

    private static Stream<String> names(Stream<JsonNode> rows) {
        return rows.map(row -> row.path("name").asText());
    }

    /** The durable subscriptions, narrowed to one topic if the line names one. */
    private static Stream<JsonNode> subscriptions(List<JsonNode> topics, List<String> line) {
        List<JsonNode> named = topics.stream()
                .filter(topic -> line.contains("topic://" + topic.path("name").asText()))
                .toList();
        return (named.isEmpty() ? topics : named)
                .stream()
                        .flatMap(topic -> topic.path("subscribers").valueStream())
                        .filter(subscriber -> subscriber.path("durable").asBoolean());
    }

    /** Whether the first listing arrived in time, so that a slow broker is not waited for twice. */
    private boolean isAnswered(String kind, List<String> line) {
        CompletableFuture<List<JsonNode>> answer = asked.get(listing(kind, line));
        return answer != null && answer.isDone();
    }

    private List<JsonNode> rows(String kind, List<String> line) {
        List<String> command = listing(kind, line);
        return asked.computeIfAbsent(
                        command,
                        unused -> CompletableFuture.supplyAsync(
                                () -> list(command), task -> Daemons.start("mqsh-completion", task)))
                .copy()
                .completeOnTimeout(List.of(), TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    private List<JsonNode> list(List<String> command) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Console quiet = new Console(
                InputStream.nullInputStream(), out, OutputStream.nullOutputStream(), false, false, false, false);
        try {
            session().withConsole(quiet).run(command, new Cancellation());
            return Json.mapper().readTree(out.toByteArray()).valueStream().toList();
        } catch (Failure | IOException e) {
            return List.of();
        }
    }
}
