package mqsh.cli.command.message.deadletter;

import picocli.CommandLine.Command;

@Command(
        name = "dead-letters",
        description = "See why messages were dead-lettered, and send them back.",
        subcommands = {ListDeadLetters.class, RetryDeadLetters.class},
        footer = {"mqsh dead-letters list orders.dlq", "mqsh dead-letters retry orders.dlq --reason rejected"})
public final class DeadLettersCommand {}
