package mqsh.cli.command.message.resend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.child.Child;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.JsonLayout;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.repair.MessageEdit;
import mqsh.cli.repair.Unrepairable;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;

/**
 * {@code --edit}: opens one message in the user's editor. Any failure ends the command, and the message stays in its
 * source.
 */
final class MessageEditor {
    private final Invocation invocation;
    private final BodyCodec bodies;

    MessageEditor(Invocation invocation, BodyCodec bodies) {
        if (!invocation.console().inIsTerminal() || !invocation.console().outIsTerminal()) {
            throw new UsageException("--edit needs a terminal. In a script or a pipe, use --transform");
        }
        this.invocation = invocation;
        this.bodies = bodies;
    }

    /**
     * Returns the edited message. {@code requireHeld} must fail if the broker has requeued the original in the
     * meantime.
     */
    Delivery edit(Delivery delivery, Runnable requireHeld) {
        MessageEdit edit = new MessageEdit(delivery, bodies);
        byte[] shown = (JsonLayout.indented(JsonValues.write(edit.readable())) + "\n").getBytes(UTF_8);
        try {
            Path file = Files.createTempFile(
                    Files.createDirectories(invocation.environment().stateDirectory()), "message-", ".json");
            int status = open(Files.write(file, shown));
            byte[] saved = Files.readAllBytes(file);
            if (status != 0 || Arrays.equals(shown, saved) || new String(saved, UTF_8).isBlank()) {
                Files.delete(file);
                invocation.cancellation().throwIfCancelled();
                throw new RefusedException(
                        (status == 0 ? "the editor saved no change" : "the editor ended with status " + status)
                                + ", so the message stays where it is");
            }
            Delivery changed = apply(edit, saved, file, requireHeld);
            Files.delete(file);
            return changed;
        } catch (IOException e) {
            throw new UnexpectedException("cannot use a file for the editor: " + Causes.reason(e), e);
        }
    }

    /** Runs the editor and returns its exit status. The variable holds a command line, such as {@code code --wait}. */
    private int open(Path file) {
        String editor = Stream.of("EDITOR", "VISUAL")
                .map(name -> invocation.environment().variables().getOrDefault(name, ""))
                .filter(command -> !command.isBlank())
                .findFirst()
                .orElse("vi");
        List<String> command = List.of("sh", "-c", editor + " \"$1\"", "sh", file.toString());
        try (Child child = Child.start(command, invocation.session(), invocation.cancellation())) {
            return child.await(invocation.cancellation());
        }
    }

    private Delivery apply(MessageEdit edit, byte[] saved, Path file, Runnable requireHeld) throws IOException {
        String kept = "Nothing was sent, and your text is kept in " + Words.shellWord(file.toString());
        try {
            Delivery changed = edit.apply(JsonValues.require(saved));
            invocation.cancellation().throwIfCancelled();
            requireHeld.run();
            return changed;
        } catch (JsonProcessingException e) {
            throw new UsageException("the edited message is not JSON: " + Json.problem(e), e).and(kept);
        } catch (Unrepairable e) {
            throw new UsageException("the edited message cannot be sent: " + e.getMessage()).and(kept);
        } catch (Failure failure) {
            throw failure.and(kept);
        }
    }
}
