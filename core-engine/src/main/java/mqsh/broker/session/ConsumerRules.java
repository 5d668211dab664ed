package mqsh.broker.session;

import java.util.List;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.error.Resource;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueType;
import mqsh.queue.StreamReading;

/** What a queue demands of a new consumer. */
record ConsumerRules(MessageQueue queue, Resource resource) {
    private static final List<String> NOT_FOR_STREAMS = List.of("x-priority", SessionConsumers.TIMEOUT_ARGUMENT);

    void check(ConsumeRequest request, int prefetch) {
        boolean stream = queue.type() == QueueType.STREAM;
        for (String name : stream ? NOT_FOR_STREAMS : StreamReading.ARGUMENTS) {
            if (request.arguments().get(name) != null) {
                throw invalid(name, "a " + queue.type().label() + " queue does not take it");
            }
        }
        for (String name : NOT_FOR_STREAMS) {
            FieldValue value = request.arguments().get(name);
            if (value != null
                    && !(value instanceof FieldValue.Integral number
                            && (number.value() >= 0 || !name.equals(SessionConsumers.TIMEOUT_ARGUMENT)))) {
                throw invalid(name, "expected a whole number");
            }
        }
        if (stream) {
            checkReader(request, prefetch);
        } else if (queue.type().has(QueueType.Feature.EXCLUSIVE_CONSUMER)) {
            checkExclusive(request);
        }
    }

    private void checkReader(ConsumeRequest request, int prefetch) {
        try {
            StreamReading.of(request.arguments());
        } catch (InvalidValueException e) {
            throw invalid(StreamReading.OFFSET, String.valueOf(e.getMessage()));
        }
        if (prefetch == 0) {
            throw ReplyCode.PRECONDITION_FAILED.because("consumer prefetch count is not set for stream " + resource);
        }
        if (request.autoAck()) {
            throw ReplyCode.NOT_IMPLEMENTED.because("automatic acknowledgement not supported by stream " + resource);
        }
    }

    private void checkExclusive(ConsumeRequest request) {
        // An exclusive consumer is always the only one, so it is enough to check the first.
        boolean taken = !queue.consumers().isEmpty()
                && (request.exclusive() || queue.consumers().iterator().next().exclusive());
        if (taken || (request.exclusive() && queue.settings().singleActiveConsumer())) {
            throw ReplyCode.ACCESS_REFUSED.because(resource + " in exclusive use");
        }
    }

    private BrokerException invalid(String argument, String problem) {
        return ReplyCode.PRECONDITION_FAILED.because("invalid arg '" + argument + "' for " + resource + ": " + problem);
    }
}
