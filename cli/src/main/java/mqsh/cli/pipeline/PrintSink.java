package mqsh.cli.pipeline;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.cli.output.MessagePrinter;
import mqsh.cli.output.Output;

/** Standard output. A message is safe once it has been flushed. */
public final class PrintSink extends Sink {
    private static final int BATCH_MESSAGES = 256;
    private static final int BATCH_BYTES = 64 * 1024;

    private final Output out;
    private final MessagePrinter printer;
    private final List<Delivery> unflushed = new ArrayList<>();
    private long bytes;

    public PrintSink(Output out, MessagePrinter printer) {
        this.out = out;
        this.printer = printer;
    }

    @Override
    protected void accept(Delivery delivery) {
        printer.print(delivery);
        unflushed.add(delivery);
        bytes += delivery.message().body().length;
        if (unflushed.size() >= BATCH_MESSAGES || bytes >= BATCH_BYTES) {
            flush();
        }
    }

    @Override
    protected void flush() {
        out.flush();
        for (Delivery delivery : unflushed) {
            safe(delivery);
        }
        unflushed.clear();
        bytes = 0;
    }

    @Override
    protected void idle() {
        out.requireReader();
    }
}
