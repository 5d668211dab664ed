package mqsh.cli.driver.amqp.client;

import static mqsh.cli.driver.amqp.client.ClientConnection.ANSWER_TIMEOUT;
import static mqsh.cli.driver.amqp.client.FrameOutput.method;

import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Flags;
import mqsh.amqp.Method;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.SectionFields;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;

/**
 * The requests on one channel. Publishes, gets and acknowledgements are collected until {@link #push}; the others go at
 * once, after what was collected. Those with nothing to report return the channel. A name that is too long is an {@link
 * InvalidValueException}, and nothing of that request is sent.
 */
public final class ClientChannel {
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(10);

    final ChannelState state;
    private final FrameOutput out;
    private final ClientHandshake.Terms terms;

    ClientChannel(ChannelState state, FrameOutput out, ClientHandshake.Terms terms) {
        this.state = state;
        this.out = out;
        this.terms = terms;
    }

    public boolean isOpen() {
        return state.isOpen();
    }

    public void receive(Receiver receiver) {
        state.receive(receiver);
    }

    /** The handler learns why the channel or its connection ended. It must not block. */
    public void onEnd(Consumer<IOException> handler) {
        state.onEnd(handler);
    }

    public QueueStatus queueDeclarePassive(String queue) throws IOException {
        return queueDeclare(queue, Flags.of(true), FieldTable.EMPTY);
    }

    public QueueStatus queueDeclareDurable(String queue, FieldTable arguments) throws IOException {
        return queueDeclare(queue, Flags.of(false, true), arguments);
    }

    public QueueStatus queueDeclare(QueueDefinition queue) throws IOException {
        return queueDeclare(
                queue.name(),
                Flags.of(false, queue.durable(), queue.exclusive(), queue.autoDelete()),
                queue.arguments());
    }

    /** A queue of this connection alone, which the broker names. */
    public QueueStatus queueDeclareExclusive(FieldTable arguments) throws IOException {
        return queueDeclare("", Flags.of(false, false, true), arguments);
    }

    private QueueStatus queueDeclare(String queue, Flags passiveDurableExclusive, FieldTable arguments)
            throws IOException {
        return ask(
                about(Method.QUEUE_DECLARE, queue)
                        .octet(passiveDurableExclusive.bits())
                        .table(arguments),
                Method.QUEUE_DECLARE_OK,
                in -> new QueueStatus(in.lenientShortString(), in.uint32(), (int) in.uint32()));
    }

    /** Returns how many messages went. */
    public long queuePurge(String queue) throws IOException {
        return ask(about(Method.QUEUE_PURGE, queue).octet(0), Method.QUEUE_PURGE_OK, FieldReader::uint32);
    }

    public ClientChannel queueDelete(String queue) throws IOException {
        return ask(about(Method.QUEUE_DELETE, queue).octet(0), Method.QUEUE_DELETE_OK);
    }

    /** Returns how many ready messages went with it. */
    public long queueDelete(String queue, boolean ifUnused, boolean ifEmpty) throws IOException {
        return ask(
                about(Method.QUEUE_DELETE, queue)
                        .octet(Flags.of(ifUnused, ifEmpty).bits()),
                Method.QUEUE_DELETE_OK,
                FieldReader::uint32);
    }

    public ClientChannel exchangeDeclarePassive(String exchange) throws IOException {
        return exchangeDeclare(exchange, "", Flags.of(true), FieldTable.EMPTY);
    }

    public ClientChannel exchangeDeclare(ExchangeDefinition exchange) throws IOException {
        Flags flags = Flags.of(false, exchange.durable(), exchange.autoDelete(), exchange.internal());
        return exchangeDeclare(exchange.name(), exchange.type(), flags, exchange.arguments());
    }

    private ClientChannel exchangeDeclare(String name, String type, Flags flags, FieldTable arguments)
            throws IOException {
        return ask(
                about(Method.EXCHANGE_DECLARE, name)
                        .shortString(type)
                        .octet(flags.bits())
                        .table(arguments),
                Method.EXCHANGE_DECLARE_OK);
    }

    public ClientChannel exchangeDelete(String exchange) throws IOException {
        return ask(about(Method.EXCHANGE_DELETE, exchange).octet(0), Method.EXCHANGE_DELETE_OK);
    }

    public ClientChannel queueBind(String queue, String exchange, String key) throws IOException {
        return bind(new Binding(exchange, queue, false, key, FieldTable.EMPTY));
    }

    public ClientChannel bind(Binding binding) throws IOException {
        return binding.toExchange()
                ? ask(binding(Method.EXCHANGE_BIND, binding), Method.EXCHANGE_BIND_OK)
                : ask(binding(Method.QUEUE_BIND, binding), Method.QUEUE_BIND_OK);
    }

    public ClientChannel unbind(Binding binding) throws IOException {
        return binding.toExchange()
                ? ask(binding(Method.EXCHANGE_UNBIND, binding), Method.EXCHANGE_UNBIND_OK)
                : ask(binding(Method.QUEUE_UNBIND, binding), Method.QUEUE_UNBIND_OK);
    }

    /** Of the four, {@code queue.unbind} alone has no no-wait bit. */
    private static FieldWriter binding(Method method, Binding binding) {
        FieldWriter request = about(method, binding.destination())
                .shortString(binding.source())
                .shortString(binding.routingKey());
        return (method == Method.QUEUE_UNBIND ? request : request.octet(0)).table(binding.arguments());
    }

    public ClientChannel basicQos(int prefetch) throws IOException {
        return basicQos(prefetch, ANSWER_TIMEOUT);
    }

    /** A round trip that changes nothing on a channel without consumers. */
    public ClientChannel ping(Duration timeout) throws IOException {
        return basicQos(0, timeout);
    }

    private ClientChannel basicQos(int prefetch, Duration timeout) throws IOException {
        state.ask(method(Method.BASIC_QOS).uint32(0).uint16(prefetch).octet(0), Method.BASIC_QOS_OK, timeout);
        return this;
    }

    /**
     * Returns the consumer's tag.
     *
     * @param onCancel runs on the reading thread if the broker cancels the consumer
     */
    public String basicConsume(String queue, FieldTable arguments, Runnable onCancel) throws IOException {
        state.expectConsumer(onCancel);
        return ask(
                about(Method.BASIC_CONSUME, queue).shortString("").octet(0).table(arguments),
                Method.BASIC_CONSUME_OK,
                FieldReader::lenientShortString);
    }

    /** Sends nothing for a consumer that the broker has cancelled. */
    public ClientChannel basicCancel(String tag) throws IOException {
        return state.forgetConsumer(tag) == null
                ? this
                : ask(method(Method.BASIC_CANCEL).shortString(tag).octet(0), Method.BASIC_CANCEL_OK);
    }

    /** Puts back all that is unacknowledged up to the tag, with a {@code basic.nack}. */
    public ClientChannel requeueUpTo(long tag) throws IOException {
        state.add(
                method(Method.BASIC_NACK).int64(tag).octet(Flags.of(true, true).bits()));
        push();
        return this;
    }

    public ClientChannel confirmSelect() throws IOException {
        return ask(method(Method.CONFIRM_SELECT).octet(0), Method.CONFIRM_SELECT_OK);
    }

    /** For {@link #publish}, made once for all the messages that take one route. */
    public static byte[] publishMethod(String exchange, String key, boolean mandatory) {
        return about(Method.BASIC_PUBLISH, exchange)
                .shortString(key)
                .octet(mandatory ? 1 : 0)
                .toBytes();
    }

    public void publish(byte[] method, Message message) throws IOException {
        synchronized (out) {
            state.requireOpen();
            out.publish(state.number, method, wireForm(message.properties()), message.body(), terms.frameMax());
        }
    }

    /** Whether {@link #publish} sends these AMQP 1.0 fields. Only the embedded broker takes any. */
    public boolean carriesSections(FieldTable fields) {
        return terms.carriesSections() && SectionFields.goOverAmqp091(fields);
    }

    private byte[] wireForm(MessageProperties properties) {
        boolean withSections =
                properties.hasProtocolFields() && carriesSections(properties.protocolFields(Mapping.PROTOCOL));
        byte[] bytes = withSections ? properties.stored() : properties.encoded();
        int frameMax = withSections ? SectionFields.MAX_HEADER_BYTES : terms.frameMax();
        int room = frameMax - AmqpFrames.OVERHEAD_BYTES - AmqpFrames.PROPERTIES_OFFSET;
        if (frameMax != 0 && bytes.length > room) {
            throw new InvalidValueException(
                    "the headers take " + bytes.length + " bytes, and the broker takes at most " + room);
        }
        return bytes;
    }

    /** The answer goes to the {@link Receiver}. */
    public void get(String queue) throws IOException {
        state.add(about(Method.BASIC_GET, queue).octet(0));
    }

    public void acknowledge(long tag, boolean andEarlier) throws IOException {
        state.add(method(Method.BASIC_ACK).int64(tag).octet(andEarlier ? 1 : 0));
    }

    public void push() throws IOException {
        out.push();
    }

    public ClientChannel close() throws IOException {
        state.ask(FrameOutput.normalClose(Method.CHANNEL_CLOSE), Method.CHANNEL_CLOSE_OK, CLOSE_TIMEOUT);
        return this;
    }

    /** Most requests begin with two reserved bytes and a name. */
    private static FieldWriter about(Method method, String name) {
        return method(method).uint16(0).shortString(name);
    }

    private ClientChannel ask(FieldWriter request, Method expected) throws IOException {
        state.ask(request, expected, ANSWER_TIMEOUT);
        return this;
    }

    private <T> T ask(FieldWriter request, Method expected, Function<FieldReader, T> decode) throws IOException {
        FieldReader answer = state.ask(request, expected, ANSWER_TIMEOUT);
        try {
            return decode.apply(answer);
        } catch (InvalidValueException malformed) {
            throw new ProtocolException("its " + expected.label() + " is cut short");
        }
    }
}
