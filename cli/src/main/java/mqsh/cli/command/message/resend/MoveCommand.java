package mqsh.cli.command.message.resend;

import picocli.CommandLine.Command;

@Command(
        name = "move",
        description = "Move messages to another queue or broker. Each is removed only once it is confirmed there.",
        footer = {
            "mqsh move orders orders-old --create",
            "mqsh move orders orders --to-url amqp://app@mq2/shop",
            "mqsh move parked orders --transform '.json.currency = \"EUR\"' --dry-run",
            "mqsh move parked -e events --where '.json.retries < 3'"
        })
public final class MoveCommand extends TransferCommand {
    @Override
    boolean takes() {
        return true;
    }
}
