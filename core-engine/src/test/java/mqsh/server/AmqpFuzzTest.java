package mqsh.server;

import static mqsh.testing.Clients.utf8;
import static mqsh.testing.RawAmqp.method;

import java.util.List;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.testing.FuzzTarget;
import mqsh.testing.RawAmqp;

/** An input that does not begin as the protocol header does is sent after a login. */
class AmqpFuzzTest implements FuzzTarget {
    private static final byte[] LOGIN = joined(
            RawAmqp.protocolHeader(),
            RawAmqp.startOk(),
            RawAmqp.tuneOk(0),
            RawAmqp.connectionOpen("/"),
            RawAmqp.channelOpen());

    @Override
    public List<byte[]> seeds() {
        FieldTable dying = FieldTable.builder()
                .put("x-dead-letter-exchange", "amq.fanout")
                .put("x-max-length", 1)
                .build();
        byte[] queue = declare(dying);
        byte[] quorum = declare(dying.with("x-queue-type", FieldValue.of("quorum")));
        byte[] publish = publish("");
        byte[] consume = RawAmqp.consume("q", false);
        byte[] reject = method(1, 60, 90, m -> m.int64(1).octet(0));
        byte[] requeue = method(1, 60, 120, m -> m.int64(1).octet(3));
        return List.of(
                LOGIN,
                joined(queue, RawAmqp.confirmSelect(), publish, publish, consume, reject),
                joined(
                        quorum,
                        publish,
                        consume,
                        requeue,
                        method(1, 60, 80, m -> m.int64(2).octet(1))),
                joined(
                        queue,
                        method(1, 90, 10, m -> m),
                        publish,
                        method(1, 90, 20, m -> m),
                        method(1, 60, 70, m -> m.uint16(0).shortString("q").octet(0))),
                routed("topic", "a.#.*"),
                routed("headers", ""),
                routed("x-consistent-hash", "10"),
                routed("x-delayed-message", "q"));
    }

    @Override
    public void accept(byte[] input) {
        PortFuzzing.converse(Protocol.AMQP, input.length > 0 && input[0] == 'A' ? new byte[0] : LOGIN, input);
    }

    private static byte[] routed(String type, String key) {
        FieldTable arguments = FieldTable.builder()
                .put("x-delayed-type", "direct")
                .put("x-match", "any")
                .put("n", 1)
                .build();
        return joined(
                method(
                        1,
                        40,
                        10,
                        m -> m.uint16(0)
                                .shortString("x")
                                .shortString(type)
                                .octet(4)
                                .table(arguments)),
                declare(FieldTable.EMPTY),
                method(
                        1,
                        50,
                        20,
                        m -> m.uint16(0)
                                .shortString("q")
                                .shortString("x")
                                .shortString(key)
                                .octet(0)
                                .table(arguments)),
                publish("x"),
                method(1, 50, 40, m -> m.uint16(0).shortString("q").octet(0)));
    }

    private static byte[] declare(FieldTable arguments) {
        return method(1, 50, 10, m -> m.uint16(0).shortString("q").octet(2).table(arguments));
    }

    private static byte[] publish(String exchange) {
        byte[] properties = MessageProperties.NONE
                .withHeader("CC", FieldValue.ofTexts(List.of("a.b")))
                .withHeader("x-delay", FieldValue.of(5))
                .withHeader("n", FieldTable.builder().put("flag", true).build())
                .with(Property.EXPIRATION, FieldValue.of("100"))
                .encoded();
        return joined(
                RawAmqp.publishMethod(exchange, "q"),
                RawAmqp.frame(
                        2,
                        1,
                        new FieldWriter()
                                .uint16(60)
                                .uint16(0)
                                .int64(2)
                                .bytes(properties)
                                .toBytes()),
                RawAmqp.frame(3, 1, utf8("hi")));
    }

    private static byte[] joined(byte[]... frames) {
        FieldWriter all = new FieldWriter();
        List.of(frames).forEach(all::bytes);
        return all.toBytes();
    }
}
