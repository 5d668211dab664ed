package mqsh.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Version;

/** A client's view of the local broker: it finds, starts and stops that process. */
public final class LocalBroker {
    /** Opening a large journal, or saving one, takes a while. */
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private static final Duration STOP_REQUEST_TIMEOUT = Duration.ofSeconds(5);

    /** File locks belong to the whole process, so its threads must take turns at them. */
    private static final Object FILE_LOCKS = new Object();

    private final LocalFolder folder;
    private final Environment environment;
    private boolean buildChecked;

    private interface Turn<T> {
        T take(FileChannel locks) throws IOException;
    }

    public LocalBroker(Environment environment) {
        this.folder = new LocalFolder(environment.stateDirectory().resolve("local"));
        this.environment = environment;
    }

    public LocalFolder folder() {
        return folder;
    }

    /** The state of the broker if it is running. This does not start it. */
    public Optional<LocalFolder.State> running() {
        return Files.exists(folder.lock())
                ? inTurn(locks -> isRunning(locks) ? Optional.of(wholeState()) : Optional.empty())
                : Optional.empty();
    }

    public LocalFolder.State ensureRunning() {
        return inTurn(locks -> {
            LocalFolder.Identity lock = LocalFolder.Identity.of(folder.lock());
            // Marks the time of the latest client: through this channel, since closing any other on the same file would
            // drop the lock.
            locks.write(ByteBuffer.allocate(1), LocalFolder.Lock.STARTING.position);
            if (!buildChecked && isRunning(locks) && !folder.state().build().equals(Version.build())) {
                askToRetire(locks);
            }
            buildChecked = true;
            if (!isRunning(locks)) {
                start(locks, lock);
            }
            return wholeState();
        });
    }

    /** Returns whether it was running, once it has saved everything and ended. */
    public boolean stop() {
        return Files.exists(folder.lock())
                && inTurn(locks -> {
                    if (!isRunning(locks)) {
                        return false;
                    }
                    askToStop(locks);
                    for (Deadline deadline = Deadline.after(TIMEOUT); LocalFolder.Lock.ALIVE.isHeld(locks); ) {
                        pause(deadline, "stop");
                    }
                    return true;
                });
    }

    /** The URL for one of the broker's protocols, including the login. */
    public BrokerUrl url(LocalFolder.State state, String scheme) {
        Integer port = state.ports().get(scheme);
        if (port == null) {
            throw new UsageException("the local broker does not speak '" + scheme + "'. Choose from "
                    + String.join(", ", state.ports().keySet()));
        }
        try {
            return new BrokerUrl(
                    scheme,
                    LocalFolder.USER,
                    folder.password(),
                    List.of(new BrokerUrl.Host("127.0.0.1", port)),
                    "",
                    Map.of());
        } catch (IOException e) {
            throw folder.unusable(e);
        }
    }

    private <T> T inTurn(Turn<T> turn) {
        synchronized (FILE_LOCKS) {
            try (FileChannel locks = folder.openLock()) {
                if (LocalFolder.Lock.STARTING.acquire(locks, TIMEOUT) == null) {
                    throw tooSlow("start");
                }
                return turn.take(locks);
            } catch (IOException e) {
                throw folder.unusable(e);
            }
        }
    }

    /** Whether the broker is running. If it is starting or stopping, this waits for the result. */
    private boolean isRunning(FileChannel locks) throws IOException {
        for (Deadline deadline = Deadline.after(TIMEOUT);
                !LocalFolder.Lock.READY.isHeld(locks);
                pause(deadline, "start or stop")) {
            if (!LocalFolder.Lock.ALIVE.isHeld(locks)) {
                return false;
            }
        }
        return true;
    }

    /** Reads the state file. If that is damaged, this waits for the broker to rewrite it. */
    private LocalFolder.State wholeState() throws IOException {
        for (Deadline deadline = Deadline.after(TIMEOUT); ; pause(deadline, "mend its state file")) {
            LocalFolder.State state = folder.state();
            if (state.isWhole() && !folder.password().isEmpty()) {
                return state;
            }
        }
    }

    /** Asks through a file. A signal is only the fallback, since a damaged state file may name another process. */
    private void askToStop(FileChannel locks) throws IOException {
        Files.write(folder.stopRequest(), new byte[0]);
        for (Deadline deadline = Deadline.after(STOP_REQUEST_TIMEOUT);
                LocalFolder.Lock.READY.isHeld(locks);
                LocalFolder.pause()) {
            if (deadline.passed()) {
                ProcessHandle.of(wholeState().pid()).ifPresent(ProcessHandle::destroy);
                return;
            }
        }
    }

    /** Asks a broker of another build to stop if it has no clients. It either stops or deletes the request file. */
    private void askToRetire(FileChannel locks) throws IOException {
        Files.write(folder.retirement(), new byte[0]);
        for (Deadline deadline = Deadline.after(TIMEOUT);
                Files.exists(folder.retirement()) && LocalFolder.Lock.READY.isHeld(locks); ) {
            pause(deadline, "answer");
        }
    }

    private void start(FileChannel locks, LocalFolder.Identity lock) throws IOException {
        Files.deleteIfExists(folder.retirement());
        Files.deleteIfExists(folder.stopRequest());
        folder.restrict();
        ProcessBuilder builder = environment
                .process(LocalDaemon.command(folder, environment))
                .directory(folder.path().toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.log().toFile());
        builder.environment()
                .putAll(System.getProperty("mqsh.locale") == null ? Map.of() : Map.of("LC_ALL", "C.UTF-8"));
        Process process = builder.start();
        process.getOutputStream().close();
        for (Deadline deadline = Deadline.after(TIMEOUT);
                !LocalFolder.Lock.READY.isHeld(locks);
                pause(deadline, "start")) {
            if (lock.isGone()) {
                throw folder.removed();
            }
            if (!process.isAlive() && !isRunning(locks)) {
                String said = new String(Files.readAllBytes(folder.log()), UTF_8)
                        .strip()
                        .lines()
                        .reduce((earlier, later) -> later)
                        .orElse("it said nothing");
                throw new UnreachableException("the local broker did not start: " + said.replaceFirst("^mqsh: ", ""))
                        .and("Its log is " + folder.log());
            }
        }
    }

    private void pause(Deadline deadline, String verb) {
        if (deadline.passed()) {
            throw tooSlow(verb);
        }
        LocalFolder.pause();
    }

    private Failure tooSlow(String verb) {
        return new UnreachableException(
                "the local broker did not " + verb + " within " + Durations.format(TIMEOUT) + ". See " + folder.log());
    }
}
