package mqsh.cli.driver.ajax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.http.WebResponse;
import mqsh.cli.error.Causes;
import mqsh.cli.error.RefusedException;
import mqsh.cli.format.MessageJson;
import mqsh.cli.support.Environment;
import mqsh.cli.support.RescueFile;
import mqsh.cli.support.Words;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/**
 * Reads messages that the broker has already removed. After {@link #stop} it still hands out all that have arrived,
 * since none can be requeued.
 */
abstract class PollingSource implements Source {

    final ServletSession servlet;
    final String destination;
    final ReadRequest request;
    final @Nullable String selector;
    final ArrayDeque<Message> arrived = new ArrayDeque<>();
    long delivered;

    private final @Nullable QueuePreview preview;
    private final Environment environment;

    /** The queue's messages that were handed out and are not yet written. */
    private final Map<Long, Message> unsettled = new LinkedHashMap<>();

    private boolean stopped;
    private boolean warnedOfCharset;

    /** @param preview null for a topic, and on the embedded broker */
    PollingSource(
            ServletSession servlet, ReadRequest request, @Nullable QueuePreview preview, Environment environment) {
        this.servlet = servlet;
        this.destination = ServletBroker.address(request.from());
        this.request = request;
        this.selector =
                preview == null ? request.options().value(DriverOption.SELECTOR).orElse(null) : preview.selector();
        this.preview = preview;
        this.environment = environment;
    }

    /** Adds the messages that come within this time to {@link #arrived}. */
    abstract void poll(Duration wait);

    /** Ends the subscription, and adds what the server had taken by then. */
    abstract void unsubscribe();

    /** Fails if the broker behind the servlet does not answer. */
    abstract void requireAnswer();

    @Override
    public final @Nullable Delivery next(Duration wait) {
        if (arrived.isEmpty() && !stopped) {
            poll(wait);
        }
        Message message = arrived.poll();
        if (message == null) {
            return null;
        }
        boolean queue = request.from().holdsMessages();
        if (queue) {
            unsettled.put(delivered + 1, message);
        }
        if (message.body().length == 0 && preview != null && !preview.allowsEmptyBody()) {
            throw new RefusedException(
                    "the servlet took a message from " + request.from()
                            + " and gave no body. If that was no TextMessage, its body is lost. Use activemq:// for the rest, or add --force");
        }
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

    @Override
    public final void acknowledge(Delivery delivery) {
        unsettled.remove(delivery.tag());
    }

    /** Neither servlet counts. Jolokia shows messages that a servlet is silent about, as when it may not read the queue. */
    @Override
    public final OptionalLong waiting() {
        requireAnswer();
        return preview != null && preview.isAnyWaiting(selector) ? OptionalLong.of(1) : OptionalLong.empty();
    }

    @Override
    public final long confirmedRemovals() {
        return delivered;
    }

    @Override
    public final void close() {
        try {
            stop();
        } finally {
            List<Message> left = new ArrayList<>(unsettled.values());
            left.addAll(arrived);
            unsettled.clear();
            arrived.clear();
            if (request.from().holdsMessages() && !left.isEmpty()) {
                save(left);
            }
        }
    }

    /** Sending them back would make new messages, with only a body. So they go to a file, or failing that into the notice. */
    private void save(List<Message> messages) {
        List<byte[]> lines = messages.stream()
                .map(message -> MessageJson.write(new Delivery(request.from().name(), message, false, 0, 0)))
                .toList();
        String taken = "the servlet had taken " + Words.messages(messages.size()) + " more from " + request.from();
        try {
            request.notices()
                    .accept(taken + ". To send their bodies again: mqsh replay " + RescueFile.save(lines, environment));
        } catch (IOException e) {
            StringBuilder notice = new StringBuilder(taken + ", which cannot be saved (" + Causes.reason(e) + "):");
            lines.forEach(line -> notice.append('\n').append(new String(line, UTF_8)));
            request.notices().accept(notice.toString());
        }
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
