package mqsh.differential;

import static mqsh.testing.Clients.utf8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import mqsh.differential.Player.Action;
import mqsh.differential.Player.Step;

/**
 * A seeded stream of operations over a few names, so that they collide often. Where RabbitMQ's own order would be a
 * race, it is avoided: a reader channel has one queue and one consumer, and dead letters flow into a queue of their own.
 */
final class RandomSteps {
    static final List<String> QUEUES = List.of("q0", "q1", "q2", "q3");

    private static final List<String> EXCHANGES = List.of("x0", "x1", "x2", "x3");
    private static final List<String> TYPES = List.of("direct", "topic", "fanout", "headers");
    private static final List<String> KEYS = List.of("", "a", "b", "a.b", "a.b.c", "q0", "q1", "q2");
    private static final List<String> PATTERNS = List.of("", "a", "b", "a.b", "#", "*", "a.*", "a.#", "#.c", "*.#.b");

    private final Random random;
    private final Map<String, Step> usualDeclarations = new HashMap<>();
    private final Set<String> maybeSingleActive = new HashSet<>();
    private final boolean quorum;
    private int serial;

    private RandomSteps(long seed, boolean quorum) {
        this.random = new Random(seed);
        this.quorum = quorum;
    }

    /** Declares the queues and exchanges, plays so many steps, and then takes what is left. */
    static List<Step> generate(long seed, boolean quorum, int count) {
        RandomSteps source = new RandomSteps(seed, quorum);
        List<Step> steps = new ArrayList<>();
        QUEUES.forEach(queue -> steps.add(source.usualDeclarations.computeIfAbsent(queue, source::declareQueue)));
        EXCHANGES.forEach(name -> steps.add(source.usualDeclarations.computeIfAbsent(name, source::declareExchange)));
        Stream.generate(source::next).limit(count).forEach(steps::add);
        QUEUES.forEach(queue -> steps.addAll(
                Collections.nCopies(5, admin("get from " + queue, channel -> channel.basicGet(queue, true)))));
        return steps;
    }

    private Step next() {
        // Exchanges work alike for both types, so quorum queues get more of the reading.
        int roll = quorum && !chance(3) ? 45 + random.nextInt(55) : random.nextInt(100);
        if (roll < 10) {
            String queue = pick(QUEUES);
            return chance(6) ? declareQueue(queue) : usualDeclarations.computeIfAbsent(queue, this::declareQueue);
        } else if (roll < 17) {
            String name = pick(EXCHANGES);
            return chance(6) ? declareExchange(name) : usualDeclarations.computeIfAbsent(name, this::declareExchange);
        } else if (roll < 30) {
            return bind();
        } else if (roll < 33) {
            return remove();
        }
        return roll < 65 ? publish() : read();
    }

    private Step declareQueue(String queue) {
        Map<String, Object> arguments = new HashMap<>();
        sometimes(arguments, "x-max-length", 1 + random.nextInt(4));
        if (quorum) {
            arguments.put("x-queue-type", "quorum");
            if (!chance(4)) {
                arguments.put("x-delivery-limit", pick(List.of(-1, 0, 1, 2)));
            }
        } else {
            sometimes(arguments, "x-max-length-bytes", 5 + random.nextInt(20));
            sometimes(arguments, "x-overflow", pick(List.of("drop-head", "reject-publish", "reject-publish-dlx")));
            sometimes(arguments, "x-max-priority", 3);
        }
        sometimes(arguments, "x-single-active-consumer", true);
        if (quorum && arguments.containsKey("x-single-active-consumer")) {
            maybeSingleActive.add(queue);
        }
        if (queue.equals("q2") && !chance(4)) {
            // Nothing else is ever routed to q3, so its order is not a race.
            arguments.put("x-dead-letter-exchange", "");
            arguments.put("x-dead-letter-routing-key", "q3");
        }
        boolean durable = quorum || chance(2);
        boolean autoDelete = !quorum && chance(5);
        return admin(
                "declare " + queue + " durable " + durable + " auto-delete " + autoDelete + " " + arguments,
                channel -> channel.queueDeclare(queue, durable, false, autoDelete, arguments));
    }

    private Step declareExchange(String exchange) {
        Map<String, Object> arguments = new HashMap<>();
        sometimes(arguments, "alternate-exchange", pick(EXCHANGES));
        String type = pick(TYPES);
        boolean autoDelete = chance(5);
        boolean internal = chance(8);
        return admin(
                "declare " + exchange + " " + type + " auto-delete " + autoDelete + " internal " + internal + arguments,
                channel -> channel.exchangeDeclare(exchange, type, false, autoDelete, internal, arguments));
    }

    private Step bind() {
        String source = pick(EXCHANGES);
        boolean toExchange = chance(4);
        String destination = toExchange ? pick(EXCHANGES) : pick(QUEUES.subList(0, 3));
        String key = pick(PATTERNS);
        Map<String, Object> arguments = chance(2) ? headers() : new HashMap<>();
        sometimes(arguments, "x-match", pick(List.of("all", "any", "any-with-x", "all-with-x", "some")));
        boolean bind = !chance(4);
        return admin(
                (bind ? "bind " : "unbind ") + source + " to " + destination + " '" + key + "' " + arguments,
                channel -> toExchange
                        ? (bind
                                ? channel.exchangeBind(destination, source, key, arguments)
                                : channel.exchangeUnbind(destination, source, key, arguments))
                        : (bind
                                ? channel.queueBind(destination, source, key, arguments)
                                : channel.queueUnbind(destination, source, key, arguments)));
    }

    private Step remove() {
        String queue = pick(QUEUES);
        String exchange = pick(EXCHANGES);
        // A quorum queue refuses these by closing the connection, whose channels then end in any order.
        boolean ifUnused = !quorum && chance(2);
        boolean ifEmpty = !quorum && chance(2);
        return switch (random.nextInt(3)) {
            case 0 -> admin("purge " + queue, channel -> channel.queuePurge(queue));
            case 1 ->
                admin(
                        "delete " + queue + " if unused " + ifUnused + " if empty " + ifEmpty,
                        channel -> channel.queueDelete(queue, ifUnused, ifEmpty));
            default ->
                admin(
                        "delete " + exchange + " if unused " + ifUnused,
                        channel -> channel.exchangeDelete(exchange, ifUnused));
        };
    }

    private Step publish() {
        boolean direct = chance(2);
        String exchange = direct ? "" : pick(EXCHANGES);
        String key = direct ? pick(QUEUES.subList(0, 3)) : pick(KEYS);
        Map<String, Object> headers = headers();
        if (chance(5)) {
            headers.put("CC", List.of(pick(KEYS)));
        }
        AMQP.BasicProperties properties = new AMQP.BasicProperties.Builder()
                .headers(headers)
                .priority(chance(2) ? null : random.nextInt(6))
                .deliveryMode(chance(10) ? 2 : null)
                .build();
        String body = ++serial + "-".repeat(random.nextInt(5));
        boolean mandatory = chance(2);
        String description = "publish " + body + " to '" + exchange + "' '" + key + "' " + headers + " priority "
                + properties.getPriority();
        return new Step("publisher", description, channel -> {
            channel.confirmSelect();
            channel.basicPublish(exchange, key, mandatory, properties, utf8(body));
            return channel.waitForConfirms(30_000);
        });
    }

    private Step read() {
        String queue = pick(QUEUES);
        boolean gets = chance(3);
        String reader = queue + (gets ? " getter" : pick(List.of(" first", " first", " second", " third")));
        int position = random.nextInt(4);
        boolean multiple = chance(3);
        boolean requeue = !chance(3);
        String which = (multiple ? " up to the held one at " : " the held one at ") + position;
        return switch (random.nextInt(14)) {
            case 0, 1, 2, 3, 4 -> gets ? get(reader, queue) : consume(reader, queue);
            case 5, 6 ->
                settle(
                        reader,
                        "ack" + which,
                        channel -> channel.basicAck(ChannelLog.of(channel).take(position, multiple), multiple));
            case 7, 8 ->
                settle(
                        reader,
                        "reject the held one at " + position + ", requeue " + requeue,
                        channel -> channel.basicReject(ChannelLog.of(channel).take(position, false), requeue));
            case 9, 10 ->
                settle(
                        reader,
                        "nack" + which + ", requeue " + requeue,
                        channel ->
                                channel.basicNack(ChannelLog.of(channel).take(position, multiple), multiple, requeue));
            case 11 -> Step.of(reader, "cancel", RandomSteps::cancel);
            case 12 -> end(reader, queue, "ack an unknown tag", channel -> channel.basicAck(1000, false));
            default -> end(reader, queue, "close", Channel::close);
        };
    }

    /**
     * When a quorum queue's single active consumer loses its channel while it makes way for a higher priority, RabbitMQ 4.3
     * keeps it in line, and later gives it messages that nobody gets. The embedded broker does not copy that.
     */
    private Step end(String reader, String queue, String description, Player.Command ending) {
        return !maybeSingleActive.contains(queue)
                ? Step.of(reader, description, ending)
                : Step.of(reader, "cancel and " + description, channel -> {
                    cancel(channel);
                    ending.on(channel);
                });
    }

    private static void cancel(Channel channel) throws IOException {
        String tag = ChannelLog.of(channel).consumerTag.getAndSet(null);
        if (tag != null) {
            channel.basicCancel(tag);
        }
    }

    private static Step settle(String reader, String description, Player.Command command) {
        return Step.of(reader, description, channel -> {
            if (!ChannelLog.of(channel).unsettled.isEmpty()) {
                command.on(channel);
            }
        });
    }

    private Step get(String reader, String queue) {
        boolean autoAck = chance(3);
        return new Step(reader, "get, auto-ack " + autoAck, channel -> {
            GetResponse got = channel.basicGet(queue, autoAck);
            if (got != null && !autoAck) {
                ChannelLog.of(channel).unsettled.add(got.getEnvelope().getDeliveryTag());
            }
            return got;
        });
    }

    private Step consume(String reader, String queue) {
        String tag = "consumer " + ++serial;
        int prefetch = 1 + random.nextInt(3);
        int priority = random.nextInt(2);
        return new Step(reader, "consume, prefetch " + prefetch + " priority " + priority, channel -> {
            ChannelLog log = ChannelLog.of(channel);
            if (!log.unsettled.isEmpty() || !log.consumerTag.compareAndSet(null, tag)) {
                return "busy";
            }
            channel.basicQos(prefetch);
            return channel.basicConsume(queue, false, tag, false, false, Map.of("x-priority", priority), log);
        });
    }

    private Map<String, Object> headers() {
        Map<String, Object> headers = new HashMap<>();
        for (String name : List.of("h", "g", "x-h")) {
            sometimes(headers, name, pick(List.<Object>of(1, 1L, "1", 2, true)));
        }
        return headers;
    }

    private static Step admin(String description, Action action) {
        return new Step("admin", description, action);
    }

    private void sometimes(Map<String, Object> table, String name, Object value) {
        if (chance(4)) {
            table.put(name, value);
        }
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
