package mqsh.cli.driver.ajax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.ArrayDeque;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.http.WebResponse;
import mqsh.cli.support.Deadline;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/** Messages that have left the broker already. Stopping hands out all of them, since none can go back as it was. */
abstract class PollingSource implements Source {
    /** The servlets do not say how many messages wait, so a queue counts as empty when it has been silent this long. */
    private static final Duration QUIET = Duration.ofSeconds(1);

    final Servlet servlet;
    final String destination;
    final ReadRequest request;
    final @Nullable String selector;
    final ArrayDeque<Message> arrived = new ArrayDeque<>();
    long delivered;

    private Deadline quiet = Deadline.after(QUIET);
    private boolean polled;
    private boolean stopped;
    private boolean warnedOfCharset;

    PollingSource(Servlet servlet, String destination, ReadRequest request) {
        this.servlet = servlet;
        this.destination = destination;
        this.request = request;
        this.selector = request.options().value(DriverOption.SELECTOR).orElse(null);
    }

    /** Adds to {@link #arrived} what comes within the time. */
    abstract void poll(Duration wait);

    /** Ends the subscription, and adds what the server had taken by then. */
    abstract void unsubscribe();

    @Override
    public final @Nullable Delivery next(Duration wait) {
        if (!polled) {
            polled = true;
            quiet = Deadline.after(QUIET);
        }
        if (arrived.isEmpty() && !stopped) {
            poll(wait);
            if (arrived.isEmpty() && request.span() == ReadRequest.Span.BACKLOG && quiet.passed()) {
                stop();
            }
        }
        Message message = arrived.poll();
        if (message == null) {
            return null;
        }
        quiet = Deadline.after(QUIET);
        boolean queue = request.from().holdsMessages();
        return new Delivery(
                queue ? request.from().name() : null,
                message,
                false,
                ++delivered,
                queue ? 0 : System.currentTimeMillis());
    }

    @Override
    public final boolean exhausted() {
        return stopped && arrived.isEmpty();
    }

    @Override
    public final boolean stop() {
        if (!stopped) {
            stopped = true;
            unsubscribe();
        }
        return true;
    }

    final void add(byte[] body, MessageProperties properties, WebResponse answer) {
        if (!AjaxReplies.charset(answer).equals(UTF_8) && !warnedOfCharset) {
            warnedOfCharset = true;
            request.notices()
                    .accept(servlet.name() + " answers in " + AjaxReplies.charset(answer)
                            + ", and turns any other character into '?'");
        }
        arrived.add(new Message("", request.from().name(), properties, body));
    }
}
