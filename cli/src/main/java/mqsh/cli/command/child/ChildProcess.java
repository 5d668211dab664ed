package mqsh.cli.command.child;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import mqsh.cli.command.ExitCode;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Console;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Environment;
import org.jline.utils.Signals;

/** A child process. It receives the signals that mqsh receives, and stopping it also stops its descendants. */
final class ChildProcess {
    private static final Duration GRACE = Duration.ofSeconds(10);

    /**
     * How long to wait for output after the process has exited. A daemon that it started may keep the pipe open for
     * ever.
     */
    private static final long DRAIN_MILLIS = 1_000;

    private final Process process;
    private final Console console;
    private final Cancellation parent;
    private final List<Thread> copiers = new ArrayList<>();
    private final Runnable restoreHandlers;
    private final Set<ProcessHandle> signalled = ConcurrentHashMap.newKeySet();

    private ChildProcess(Process process, Console console, Cancellation parent, Runnable restoreHandlers) {
        this.process = process;
        this.console = console;
        this.parent = parent;
        this.restoreHandlers = restoreHandlers;
        copy(process.getInputStream(), console.out());
        copy(process.getErrorStream(), console.err());
    }

    static ChildProcess start(List<String> command, Console console, Environment environment, Cancellation parent) {
        // Install the handlers before the process starts, so that no signal is missed.
        CompletableFuture<ChildProcess> started = new CompletableFuture<>();
        Map<String, Object> displaced = new HashMap<>();
        // Only the command that owns this process's standard input handles signals.
        if (console.in() instanceof FileInputStream) {
            for (String name : List.of("INT", "TERM", "HUP")) {
                displaced.put(name, Signals.register(name, () -> started.join().passOn(name)));
            }
        }
        Runnable restoreHandlers = () -> displaced.forEach(Signals::unregister);
        try {
            parent.throwIfCancelled();
            started.complete(new ChildProcess(launch(command, console, environment), console, parent, restoreHandlers));
            return started.join();
        } catch (Failure failure) {
            restoreHandlers.run();
            throw failure;
        }
    }

    private static Process launch(List<String> command, Console console, Environment environment) {
        boolean merged = console.out().equals(console.err());
        boolean sharesInput =
                console.in() instanceof FileInputStream && (console.inputIsData() || console.inIsTerminal());
        try {
            Process process = environment
                    .process(command)
                    .redirectInput(sharesInput ? Redirect.INHERIT : Redirect.PIPE)
                    .redirectOutput(merged ? Redirect.PIPE : redirect(console.out()))
                    .redirectError(redirect(console.err()))
                    .redirectErrorStream(merged)
                    .start();
            process.getOutputStream().close();
            return process;
        } catch (IOException e) {
            String reason = Causes.reason(e).replaceFirst("^.*error[=:] ?\\d+\\W*", "");
            throw new UsageException("cannot run '" + command.get(0) + "': " + reason, e);
        }
    }

    int await(Cancellation stop) {
        try {
            Deadline timeout = null;
            while (!process.waitFor(Cancellation.SLICE.toMillis(), TimeUnit.MILLISECONDS)) {
                if (stop.isCancelled() && signalled.isEmpty()) {
                    family().forEach(ProcessHandle::destroy);
                    timeout = Deadline.after(GRACE);
                } else if (timeout != null && timeout.passed()) {
                    process.destroyForcibly();
                }
            }
            endStragglers();
            for (Thread copier : copiers) {
                copier.join(DRAIN_MILLIS);
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            family().forEach(ProcessHandle::destroyForcibly);
            return ExitCode.INTERRUPTED.status();
        } finally {
            restoreHandlers.run();
        }
    }

    /**
     * Sends the signal to all descendants, as a terminal would. A shell that is waiting for a program would not pass it
     * on.
     */
    private void passOn(String signal) {
        boolean terminalDid = signal.equals("INT") && console.inIsTerminal() && signalled.isEmpty();
        List<String> kill = new ArrayList<>(List.of("sh", "-c", "kill -s \"$0\" \"$@\"", signal));
        family().forEach(member -> kill.add(Long.toString(member.pid())));
        parent.cancel();
        try {
            if (!terminalDid) {
                new ProcessBuilder(kill).redirectError(Redirect.DISCARD).start();
            }
        } catch (IOException e) {
            family().forEach(ProcessHandle::destroy);
        }
    }

    /**
     * The process and its descendants. They are remembered, because a process whose parent has exited is no longer a
     * descendant.
     */
    private List<ProcessHandle> family() {
        List<ProcessHandle> members = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        signalled.addAll(members);
        return members;
    }

    private void endStragglers() throws InterruptedException {
        signalled.forEach(ProcessHandle::destroy);
        Deadline deadline = Deadline.after(GRACE);
        // A zombie process counts as alive, but has no command.
        while (!deadline.passed()
                && signalled.stream().anyMatch(member -> member.info().command().isPresent())) {
            Thread.sleep(10);
        }
        signalled.forEach(ProcessHandle::destroyForcibly);
    }

    private static Redirect redirect(OutputStream stream) {
        return stream instanceof FileOutputStream ? Redirect.INHERIT : Redirect.PIPE;
    }

    private void copy(InputStream from, OutputStream to) {
        copiers.add(Daemons.start("mqsh-child-output", () -> {
            try (from) {
                from.transferTo(to);
            } catch (IOException closed) {
                // The child gets a broken pipe, as it would from any reader that has left.
            }
        }));
    }
}
