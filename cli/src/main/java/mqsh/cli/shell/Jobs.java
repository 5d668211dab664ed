package mqsh.cli.shell;

import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import mqsh.cli.command.ExitCode;
import mqsh.cli.command.Session;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Column;
import mqsh.cli.output.Console;
import mqsh.cli.output.Output;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Json;
import mqsh.cli.support.Secrets;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** The listeners that run in the background of one shell or script. */
final class Jobs implements AutoCloseable {
    private static final String FLAG = "--background";

    /** Called on the job's thread when a job that had started ends, with its failure if it had one. */
    interface Listener {
        void ended(int number, int line, @Nullable Failure failure);
    }

    private record Job(int number, String command, Cancellation stop, CompletableFuture<Boolean> ended) {}

    private final Map<Integer, Job> running = new ConcurrentSkipListMap<>();
    private final AtomicInteger started = new AtomicInteger();
    private final UnaryOperator<Console> streams;
    private final Listener listener;

    /** @param streams gives a job its own streams, from those of the line that starts it */
    Jobs(UnaryOperator<Console> streams, Listener listener) {
        this.streams = streams;
        this.listener = listener;
    }

    static boolean asksForBackground(List<String> words) {
        int end = words.indexOf("--");
        return (end < 0 ? words : words.subList(0, end)).contains(FLAG);
    }

    /** Returns once the job is listening, so that the next line cannot race it. An earlier failure is thrown here. */
    void start(int line, List<String> words, Session session, Cancellation cancellation) {
        Console own = streams.apply(session.console());
        Console console = new Console(
                InputStream.nullInputStream(), own.out(), own.err(), false, own.outIsTerminal(), false, false);
        String command = words.stream()
                .filter(word -> !word.equals(FLAG))
                .map(word -> Words.shellWord(Secrets.hidden("", word, "***")))
                .collect(Collectors.joining(" "));
        Job job = new Job(started.incrementAndGet(), command, new Cancellation(), new CompletableFuture<>());
        CompletableFuture<Optional<Failure>> live = new CompletableFuture<>();
        Session background = session.withConsole(console).inBackground(() -> live.complete(Optional.empty()));
        running.put(job.number(), job);
        Daemons.start("mqsh-job", () -> run(job, line, () -> background.run(words, job.stop()), live));
        while (!live.isDone()) {
            if (!cancellation.sleep(Duration.ofMillis(2))) {
                job.stop().cancel();
                throw new CancelledException();
            }
        }
        live.join().ifPresent(failure -> {
            throw failure;
        });
    }

    private void run(Job job, int line, Runnable command, CompletableFuture<Optional<Failure>> live) {
        Failure failure = null;
        try {
            command.run();
        } catch (Failure thrown) {
            failure = ExitCode.statusOf(thrown) == 0 ? null : thrown;
        } finally {
            if (!live.complete(Optional.ofNullable(failure))) {
                listener.ended(job.number(), line, failure);
            }
            running.remove(job.number());
            job.ended().complete(true);
        }
    }

    int count() {
        return running.size();
    }

    List<String> numbers() {
        return running.keySet().stream().map(String::valueOf).toList();
    }

    void list(Output out) {
        out.listing(
                running.values().stream()
                        .map(job -> Json.object().put("job", job.number()).put("command", job.command()))
                        .toList(),
                Column.of("JOB", "job"),
                Column.of("COMMAND", "command"));
    }

    /** Stops the jobs with these numbers, or all, and waits until each has written out what it took. */
    void stop(List<String> given) {
        List<Job> chosen = new ArrayList<>(running.values());
        if (!given.isEmpty() && !given.equals(List.of("all"))) {
            List<Integer> numbers = given.stream().map(this::number).toList();
            chosen.removeIf(job -> !numbers.contains(job.number()));
        }
        chosen.forEach(job -> job.stop().cancel());
        chosen.forEach(job -> job.ended().join());
    }

    /** Parses a job number. The number of a job that has already ended is accepted. */
    private int number(String text) {
        int number = text.matches("%?\\d{1,9}") ? Integer.parseInt(text.replace("%", "")) : 0;
        if (number < 1 || number > started.get()) {
            throw new UsageException("no job '" + text + "'. To list them: jobs");
        }
        return number;
    }

    @Override
    public void close() {
        stop(List.of());
    }
}
