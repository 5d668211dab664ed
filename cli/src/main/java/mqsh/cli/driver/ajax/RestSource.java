package mqsh.cli.driver.ajax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.Map;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.http.WebResponse;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Environment;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/**
 * Reads through the REST servlet, with one GET for each message. It never lets the servlet wait, because a message that
 * arrives just as the wait ends is dropped. On a queue each request closes its consumer, which releases the prefetched
 * messages.
 */
final class RestSource extends PollingSource {
    /** The servlet looks for a message for 10 ms, and only then starts to wait. */
    private static final Duration READ_TIMEOUT = Duration.ofMillis(10);

    RestSource(ServletSession servlet, ReadRequest request, @Nullable QueuePreview preview, Environment environment) {
        super(servlet, request, preview, environment);
        // The first request makes the subscription.
        get(request.from().holdsMessages());
    }

    @Override
    void poll(Duration wait) {
        get(request.from().holdsMessages());
        if (arrived.isEmpty()) {
            new Cancellation().sleep(wait);
        }
    }

    @Override
    void unsubscribe() {
        if (!request.from().holdsMessages()) {
            get(true);
        }
    }

    /** Nothing to do: each request on a queue subscribes at the broker, which shows that the broker answers. */
    @Override
    void requireAnswer() {}

    private void get(boolean last) {
        // Only for JSON does the container answer in UTF-8. The body is left as it is.
        Map<String, String> query = Map.of(
                "destination",
                destination,
                "json",
                "true",
                "readTimeout",
                String.valueOf(READ_TIMEOUT.toMillis()),
                "oneShot",
                String.valueOf(last));
        WebResponse answer = servlet.answer(servlet.get(query, selector, READ_TIMEOUT), UnreachableException::new);
        if (answer.status() == 200) {
            String id = answer.header("id")
                    .orElseThrow(() -> new UnexpectedException(
                            servlet.name() + " answered with a page that has no message id. Check the servlet's path"));
            MessageProperties properties = MessageProperties.NONE.with(Property.MESSAGE_ID, FieldValue.of(id));
            add(new String(answer.body(), AjaxReplies.charset(answer)).getBytes(UTF_8), properties, answer);
        }
    }
}
