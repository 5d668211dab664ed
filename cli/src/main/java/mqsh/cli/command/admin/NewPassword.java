package mqsh.cli.command.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.UsageException;
import mqsh.cli.pipeline.input.Input;
import mqsh.cli.support.Json;
import mqsh.cli.support.Stty;
import picocli.CommandLine.Option;

/**
 * Reads a new password from a file, standard input or a prompt. It is never an argument, which other users and the
 * shell's history could see.
 */
final class NewPassword {
    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description = "Read the password from the first line of this file. Default: standard input, or a prompt at"
                    + " a terminal.")
    private String file = "-";

    @Option(names = "--no-password", description = "Set no password, for a user who logs in only with a certificate.")
    private boolean none;

    /** The fields of the API request that set the password. */
    ObjectNode read(Invocation invocation, ApiResource user) {
        if (none) {
            if (!file.equals("-")) {
                throw new UsageException("give --password-file or --no-password, not both");
            }
            return Json.object().put("password_hash", "");
        }
        String password =
                file.equals("-") && invocation.console().inIsTerminal() ? ask(invocation, user) : firstLine(invocation);
        if (password.isEmpty()) {
            throw new UsageException(
                    "the password is empty. Type it, pipe it in or use --password-file; for none, add --no-password");
        }
        return Json.object().put("password", password);
    }

    private String firstLine(Invocation invocation) {
        if (file.equals("-")) {
            invocation.console().data("Use --password-file FILE");
        }
        try (Input input = Input.open(file, true, invocation.console(), invocation.environment())) {
            return input.firstLine(invocation.cancellation());
        }
    }

    private static String ask(Invocation invocation, ApiResource user) {
        Stty terminal = new Stty(invocation.environment());
        String saved = terminal.run("-g");
        if (saved.isEmpty()) {
            throw new UsageException("cannot hide what you type at this terminal. Use --password-file FILE");
        }
        try {
            terminal.run("-echo", "echonl");
            String password = invocation.notices().ask("Password for " + user + ": ", invocation.cancellation());
            if (!password.equals(invocation.notices().ask("Again: ", invocation.cancellation()))) {
                throw new UsageException("the two passwords differ; nothing was changed");
            }
            return password;
        } finally {
            terminal.run(saved);
        }
    }
}
