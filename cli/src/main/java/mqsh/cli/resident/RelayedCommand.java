package mqsh.cli.resident;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import mqsh.cli.command.ExitCode;
import mqsh.cli.command.ParsedLine;
import mqsh.cli.command.Session;
import mqsh.cli.context.SavedContexts;
import mqsh.cli.driver.Connections;
import mqsh.cli.output.Console;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Timers;
import org.jspecify.annotations.Nullable;

/** One launcher's command, from its greeting to its exit status. */
final class RelayedCommand {
    private final Resident resident;
    private final LauncherConnection launcher;
    private final Cancellation cancellation = new Cancellation();
    private final List<Closeable> streams = new CopyOnWriteArrayList<>();
    private final AtomicBoolean ended = new AtomicBoolean();

    RelayedCommand(Resident resident, LauncherConnection launcher) {
        this.resident = resident;
        this.launcher = launcher;
    }

    /** Throws if the command was declined, in which case it has had no effect. */
    void run(LauncherConnection.Greeting greeting) throws IOException {
        try {
            Caller caller = Caller.of(greeting.pid());
            resident.requireLike(caller);
            CallerInput in = held(new CallerInput(launcher, caller));
            CallerOutput out = held(new CallerOutput(launcher, caller, LauncherConnection.OUT));
            CallerOutput err = held(new CallerOutput(launcher, caller, LauncherConnection.ERR));
            Session session = resident.program()
                    .session(
                            SavedContexts.readingOnly(PlainFiles::isPlain),
                            Console.of(in, out, err, greeting.terminals()),
                            caller.environment());
            ParsedLine line = session.parse(caller.lastArguments(greeting.arguments()), cancellation);
            CommandNeeds admission = CommandNeeds.of(line, session);
            Declined.unless(!(admission.watchesReader() && out.hidesItsReader()), "its output");
            if (admission.readsInput()) {
                in.open();
            }
            launcher.offer(resident.proof(), line.action().writes() ? ExitCode.IN_DOUBT : ExitCode.OTHER);
            resident.inBackground(this::listen);
            end(execute(line, session, admission.login()));
        } finally {
            closeStreams();
        }
    }

    /** After a failure the state of a connection is not known, so it is not kept. */
    private int execute(ParsedLine line, Session session, @Nullable List<Object> login) {
        if (login == null) {
            resident.kept().closeAll();
            try (Connections own = session.connections()) {
                int status = session.execute(line::run);
                // A vendor's client may still be running a call that timed out, and could send its message much later.
                if (status == ExitCode.IN_DOUBT.status() || status == ExitCode.OTHER.status()) {
                    resident.retire();
                }
                return status;
            }
        }
        KeptConnections.Kept kept = resident.kept().take(login, session.connections());
        int status = session.execute(line.over(kept.connections())::run);
        boolean orderly = status == ExitCode.DONE.status() || status == ExitCode.TIMED_OUT.status();
        if (orderly && !cancellation.isCancelled()) {
            resident.kept().keep(kept);
        } else {
            kept.connections().close();
        }
        return status;
    }

    /** A launcher that hangs up early was killed, so nothing more may be read or written in its name. */
    private void listen() {
        launcher.listen(this::cancel);
        if (!ended.get()) {
            cancel();
            closeStreams();
        }
    }

    /** Cancels the command. If it does not stop within the grace period, the resident process ends to stop it. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is never called off: after an orderly end it does nothing.
    private void cancel() {
        if (!cancellation.isCancelled()) {
            cancellation.cancel();
            Timers.after(
                    Cancellation.GRACE,
                    () -> resident.inBackground(() -> {
                        if (end(ExitCode.INTERRUPTED.status())) {
                            resident.abandon(launcher);
                        }
                    }));
        }
    }

    /**
     * Closes the streams, so that a pipe's reader sees the end, and then reports the status. False if already ended.
     */
    private boolean end(int status) {
        if (ended.getAndSet(true)) {
            return false;
        }
        closeStreams();
        try {
            launcher.exit(status);
        } catch (IOException ignored) {
            // It was killed, and nobody waits for the status.
        }
        return true;
    }

    private <T extends Closeable> T held(T stream) {
        streams.add(stream);
        return stream;
    }

    private void closeStreams() {
        for (Closeable stream : streams) {
            try {
                stream.close();
            } catch (IOException ignored) {
                // All that was written has been flushed, and synced where that matters.
            }
        }
    }
}
