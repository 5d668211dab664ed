package mqsh.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a class of command tests the other way: each {@link Cli#run} goes through the launcher, unless it is declined. */
public final class ThroughResident implements BeforeAllCallback, BeforeEachCallback, AfterAllCallback {
    private static final Class<?> NO_INPUT = InputStream.nullInputStream().getClass();
    private static final AtomicInteger SERVED = new AtomicInteger();
    private static volatile ResidentRig rig;

    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        SERVED.set(0);
        rig = new ResidentRig();
    }

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
        if (rig.process().isEmpty()) {
            rig.ensureRunning();
        }
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        try (ResidentRig closing = rig) {
            rig = null;
        }
        assertThat(SERVED).as("commands that the resident process ran").hasValueGreaterThan(10);
    }

    static Optional<Outcome> attempt(Cli cli, String... arguments) {
        ResidentRig current = rig;
        if (current == null || cli.terminal() || !cli.output().equals(UnaryOperator.identity())) {
            return Optional.empty();
        }
        InputStream input = cli.input().get();
        boolean fitsAProcess = String.join("", arguments).matches("[\\x01-\\x7f]{0,100000}")
                && (input instanceof ByteArrayInputStream || NO_INPUT.isInstance(input));
        try {
            return fitsAProcess ? run(current.insisting(cli).process(arguments), input) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<Outcome> run(ProcessBuilder launcher, InputStream input) throws IOException {
        Path in = Files.createTempFile("mqsh", ".in");
        Path out = Files.createTempFile("mqsh", ".out");
        Path err = Files.createTempFile("mqsh", ".err");
        try {
            input.mark(0);
            Files.write(in, input.readAllBytes());
            int status = launcher.redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start()
                    .onExit()
                    .orTimeout(Cli.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join()
                    .exitValue();
            if (status != ResidentRig.DECLINED) {
                SERVED.incrementAndGet();
                return Optional.of(new Outcome(status, Files.readAllBytes(out), Files.readString(err)));
            }
            if (input.markSupported()) {
                input.reset();
            }
            return Optional.empty();
        } finally {
            Files.delete(in);
            Files.delete(out);
            Files.delete(err);
        }
    }
}
