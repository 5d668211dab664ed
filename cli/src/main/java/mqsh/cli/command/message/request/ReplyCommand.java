package mqsh.cli.command.message.request;

import java.util.Optional;
import java.util.Set;
import mqsh.cli.command.Action;
import mqsh.cli.command.HelpPages;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.ExchangeOptions;
import mqsh.cli.command.message.read.ListenOptions;
import mqsh.cli.command.message.send.ContentOptions;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Requesting;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.body.BodyCodec;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reply",
        description =
                "Stand in for a service: print each request, and answer it from a template or a command's output.",
        footer = {
            "mqsh reply ping pong",
            "mqsh reply prices --template '{\"sku\": {{.json.sku | tojson}}, \"price\": {{decimal 1 99}}}'",
            "mqsh reply shout --exec 'tr a-z A-Z'",
            "mqsh reply /app/greet hello --to /user/queue/greetings"
        })
public final class ReplyCommand implements Action.Writes {
    @Parameters(index = "0", arity = "0..1", paramLabel = "DEST", description = "The queue where requests arrive.")
    private @Nullable String first;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "BODY",
            description = "The answer. With --template, {{.json.id}} reads the request.")
    private @Nullable String second;

    @Mixin
    private ExchangeOptions address = new ExchangeOptions();

    @Option(
            names = "--exec",
            paramLabel = "COMMAND",
            description = "Answer with the output of this shell command, fed the request.")
    private @Nullable String command;

    @Option(
            names = "--to",
            paramLabel = "DEST",
            description =
                    "Send answers here instead of each request's reply-to. For /app/x, /user/queue/NAME reaches only the sender.")
    private @Nullable Destination to;

    @Mixin
    private ListenOptions listenOptions = new ListenOptions();

    @Option(
            names = "--answer-type",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "NAME",
            description = "With --schema: the answer's type, if it is not the request's.")
    private @Nullable String answerType;

    @Mixin
    private ContentOptions content = new ContentOptions();

    @Override
    public Set<DriverOption.Scope> scopes() {
        return Set.of(DriverOption.Scope.SEND, DriverOption.Scope.READ);
    }

    @Override
    public void run(Invocation invocation) {
        ExchangeOptions.WithBody given = address.withBody(first, second);
        if (command != null && (given.body() != null || content.hasFile() || content.isTemplate())) {
            throw new UsageException("--exec makes the answer, so it takes no BODY, --file or --template");
        }
        BodyCodec answers = listenOptions.readOptions().bodyOptions().codec(invocation, answerType);
        MessageProperties properties = answers.declare(content.properties());
        ContentOptions.Body body = command == null
                ? content.body(given.body(), listenOptions.readOptions().bodies(invocation), invocation)
                : new ExecAnswer(command, invocation);
        Requesting requesting = RequestCommand.requesting(invocation);
        ReplySink sink = new ReplySink(
                invocation,
                listenOptions.printOptions().printer(invocation, listenOptions.readOptions()),
                properties,
                body.encodedBy(answers),
                request -> Optional.ofNullable(to)
                        .map(chosen -> SpringUserDestinations.resolve(chosen, request))
                        .or(() -> requesting.replyDestination(request)));
        listenOptions.listen(
                invocation,
                given.destination().toString(),
                sink,
                limit -> listenOptions
                        .readOptions()
                        .read(invocation, given.destination(), true, ReadRequest.Span.LISTEN, limit),
                "Handled");
    }
}
