package mqsh.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.MessageJson;
import mqsh.cli.format.Template;
import mqsh.cli.format.body.Body;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.body.BodyException;
import org.jspecify.annotations.Nullable;

/** Writes messages to standard output in the form that the user chose. */
public interface MessagePrinter {
    void print(Delivery delivery);

    /** Called before the first message, to say whether messages are removed once they are printed. */
    default void begin(boolean takes) {}

    /**
     * The printer that the options choose.
     *
     * @param template the value of {@code --format}, if given
     */
    static MessagePrinter of(Output out, @Nullable String template, BodyCodec bodies) {
        if (template != null) {
            if (out.format() != OutputFormat.AUTO) {
                throw new UsageException("--format and -o both choose the output. Give one of them");
            }
            Template compiled = Template.compile(template, bodies);
            AtomicLong sequence = new AtomicLong();
            return delivery -> out.text(compiled.render(sequence.incrementAndGet(), delivery));
        }
        return switch (out.format()) {
            case JSON ->
                bodies.isChosen()
                        ? decoding(bodies, (delivery, body) -> line(out, MessageJson.write(delivery, body.json())))
                        : json(out);
            case RAW -> delivery -> out.write(delivery.message().body());
            case TEXT, NAGIOS, PROMETHEUS -> new ReadableMessages(out, bodies);
            case AUTO -> out.isTerminal() ? new ReadableMessages(out, bodies) : piped(out, bodies);
        };
    }

    private static MessagePrinter piped(Output out, BodyCodec bodies) {
        return bodies.isChosen()
                ? decoding(bodies, (delivery, body) -> out.text(body.plain()))
                : delivery -> out.writeLine(delivery.message().body());
    }

    private static MessagePrinter decoding(BodyCodec bodies, BiConsumer<Delivery, Body> printer) {
        return delivery -> {
            try {
                printer.accept(delivery, bodies.open(delivery.message()));
            } catch (BodyException e) {
                throw undecodable(e);
            }
        };
    }

    static Failure undecodable(BodyException e) {
        return new UsageException(e.getMessage(), e)
                .and(
                        "The message was not taken. For its bytes use -o raw, and to pass over such messages --where 'try (.json | true)'");
    }

    static MessagePrinter json(Output out) {
        return delivery -> line(out, MessageJson.write(delivery));
    }

    private static void line(Output out, byte[] json) {
        if (out.isTerminal()) {
            out.text(new String(json, UTF_8));
        } else {
            out.writeLine(json);
        }
    }
}
