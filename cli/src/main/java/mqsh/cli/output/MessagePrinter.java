package mqsh.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.concurrent.atomic.AtomicLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.format.MessageJson;
import mqsh.cli.format.Template;
import mqsh.cli.support.Failure;
import org.jspecify.annotations.Nullable;

/** Writes messages to standard output in the form that the user chose. */
public interface MessagePrinter {
    void print(Delivery delivery);

    /**
     * The printer that the options choose.
     *
     * @param template the value of {@code --format}, if given
     */
    static MessagePrinter of(Output out, @Nullable String template) {
        if (template != null) {
            if (out.format() != OutputFormat.AUTO) {
                throw Failure.usage("--format and -o both choose the output. Give one of them");
            }
            Template compiled = Template.compile(template, true);
            AtomicLong sequence = new AtomicLong();
            return delivery -> out.text(compiled.render(sequence.incrementAndGet(), delivery));
        }
        return switch (out.format()) {
            case JSON -> json(out);
            case RAW -> delivery -> out.write(delivery.message().body());
            case TEXT, NAGIOS, PROMETHEUS -> new ReadableMessages(out);
            case AUTO ->
                out.isTerminal()
                        ? new ReadableMessages(out)
                        : delivery -> out.writeLine(delivery.message().body());
        };
    }

    static MessagePrinter json(Output out) {
        return out.isTerminal()
                ? delivery -> out.text(new String(MessageJson.write(delivery), UTF_8))
                : delivery -> out.writeLine(MessageJson.write(delivery));
    }
}
