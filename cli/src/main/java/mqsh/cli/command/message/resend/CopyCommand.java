package mqsh.cli.command.message.resend;

import picocli.CommandLine.Command;

@Command(
        name = "copy",
        description = "Copy messages to another queue or broker, and leave the originals.",
        footer = {
            "mqsh copy orders orders-debug --create --count 100",
            "mqsh --context prod copy orders orders --to-url local --create"
        })
public final class CopyCommand extends TransferCommand {
    @Override
    boolean takes() {
        return false;
    }
}
