package mqsh.cli.shell;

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
import mqsh.cli.command.Session;
import mqsh.cli.output.Console;
import mqsh.cli.output.Escapes;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;

/** The names of queues, exchanges and contexts, for completion. A slow or absent broker gives none, and no error. */
final class LiveNames {
    private static final long PATIENCE_MILLIS = 3_000;
    private static final List<String> CHOOSING = List.of("-u", "--url", "--context", "--vhost", "--api", "--ca-file");

    private final Supplier<Session> session;
    private final Map<List<String>, CompletableFuture<List<String>>> asked = new ConcurrentHashMap<>();

    LiveNames(Supplier<Session> session) {
        this.session = session;
    }

    Session session() {
        return session.get();
    }

    /** Any command may have changed them. */
    void forget() {
        asked.clear();
    }

    /** @param line the words so far, whose options may choose another broker */
    static List<String> listing(String kind, List<String> line) {
        List<String> command =
                new ArrayList<>(List.of(kind.equals(Unfit.KIND) ? "context" : kind, "list", "-o", "json"));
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
        if (kind.equals(Unfit.KIND)) {
            return Unfit.after(line, choosing(line), session());
        }
        List<String> command = listing(kind, line);
        return asked.computeIfAbsent(
                        command,
                        unused -> CompletableFuture.supplyAsync(
                                () -> list(command), task -> Daemons.start("mqsh-completion", task)))
                .copy()
                .completeOnTimeout(List.of(), PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    private List<String> list(List<String> command) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Console quiet = new Console(
                InputStream.nullInputStream(), out, OutputStream.nullOutputStream(), false, false, false, false);
        try {
            session().withConsole(quiet).run(command, new Cancellation());
            return Json.texts(
                            Json.mapper()
                                    .readTree(out.toByteArray())
                                    .valueStream()
                                    .toList(),
                            "name")
                    .stream()
                    .filter(name -> !name.isEmpty() && name.equals(Escapes.line(name)))
                    .toList();
        } catch (Failure | IOException e) {
            return List.of();
        }
    }
}
