package mqsh.cli.framework;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/**
 * Spring Cloud Stream, which writes Spring AMQP's headers. Each group reads {@code DESTINATION.GROUP}, or
 * {@code DESTINATION.GROUP-N} for a partition, and republishes failures to the exchange {@code DLX} with that name as
 * the key. All partitions share {@code DESTINATION.GROUP.dlq}.
 */
final class SpringCloudStream implements Framework {
    private static final String SUFFIX = ".dlq";

    private final SpringAmqp spring = new SpringAmqp();

    @Override
    public @Nullable FailedMessage read(Delivery delivery, TextHeaders headers, KnownQueues queues) {
        Message message = delivery.message();
        String errorQueue = requireNonNullElse(delivery.queue(), "");
        boolean byKey = message.exchange().endsWith("DLX");
        boolean byName = errorQueue.endsWith(SUFFIX) && !message.routingKey().startsWith("error.");
        FailedMessage letter = byKey || byName ? spring.read(delivery, headers, queues) : null;
        if (letter == null) {
            return null;
        }
        String destination = requireNonNullElse(headers.text(SpringAmqp.EXCHANGE), "");
        List<String> names = new ArrayList<>();
        if (byKey) {
            names.add(message.routingKey());
        }
        if (byName) {
            String group = errorQueue.substring(0, errorQueue.length() - SUFFIX.length());
            String key = requireNonNullElse(headers.text(SpringAmqp.KEY), "");
            if (key.matches("(?s).*-\\d+")) {
                names.add(group + key.substring(key.lastIndexOf('-')));
            }
            names.add(group);
        }
        // Other applications name queues .dlq too, and share them. So the name must fit the route or the destination.
        List<String> routed = letter.origin().candidates();
        return names.stream()
                .filter(routed::contains)
                .findFirst()
                .or(() -> names.stream()
                        .filter(name -> name.startsWith(destination + ".")
                                && !name.equals(errorQueue)
                                && !queues.isMissing(name))
                        .findFirst())
                .map(name -> letter.with(FailureOrigin.of(name)))
                .orElse(letter);
    }

    @Override
    public boolean recordsFailureIn(String header) {
        return spring.recordsFailureIn(header);
    }
}
