package mqsh.server;

import static mqsh.testing.RawAmqp1.disposition;
import static mqsh.testing.RawAmqp1.flow;
import static mqsh.testing.RawAmqp1.frame;
import static mqsh.testing.RawAmqp1.message;
import static mqsh.testing.RawAmqp1.receiver;
import static mqsh.testing.RawAmqp1.sender;
import static mqsh.testing.RawAmqp1.transfer;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import mqsh.model.FieldWriter;
import mqsh.testing.FuzzTarget;
import mqsh.testing.RawAmqp1;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Footer;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Transfer;

class Amqp1FuzzTest implements FuzzTarget {
    private static final byte[] LOGIN = joined(RawAmqp1.login("guest", "guest"), RawAmqp1.opening("/", 100));
    private static final Map<Symbol, Object> PAIRED = Map.of(Symbol.valueOf("paired"), true);

    @Override
    public List<byte[]> seeds() {
        byte[] rich = message(
                new Header().setDurable(true).setTimeToLive(9),
                new MessageAnnotations(Map.of(Symbol.valueOf("x-a"), new Object[] {List.of(1, Map.of("k", 'c'))})),
                new Properties().setMessageId(new UUID(1, 2)).setTo("/queues/q").setReplyTo("/queues/%20"),
                new ApplicationProperties(Map.of("n", 1.5)),
                new Data(new byte[2]),
                new Footer(Map.of(Symbol.valueOf("x-f"), 1)));
        Symbol offset = Symbol.valueOf("rabbitmq:stream-offset-spec");
        Symbol filter = Symbol.valueOf("amqp:properties-filter");
        Symbol sql = Symbol.valueOf("amqp:sql-filter");
        Source stream = new Source()
                .setAddress("/queues/q")
                .setFilter(new TreeMap<>(Map.of(
                        offset,
                        new UnknownDescribedType(offset, "first"),
                        sql,
                        new UnknownDescribedType(sql, "NOT (-n * 2 IN (1, 0x0A)) OR p.to LIKE '/_%' ESCAPE '!'"),
                        filter,
                        new UnknownDescribedType(filter, Map.of(Symbol.valueOf("to"), "&p:/")))));
        Modified modified = new Modified(true, false, Map.of(Symbol.valueOf("x-m"), 1));
        return List.of(
                LOGIN,
                joined(
                        declared("quorum"),
                        frame(sender(2, null)),
                        frame(transfer(2, 1), rich),
                        frame(receiver(3, "/queues/q")),
                        frame(flow(3, 0, 3)),
                        frame(disposition(1, modified)),
                        frame(disposition(2, new Rejected())),
                        frame(new End())),
                joined(
                        declared("stream"),
                        frame(sender(2, "/queues/q")),
                        frame(transfer(2, 1), rich),
                        frame(receiver(3, null).setSource(stream)),
                        frame(flow(3, 0, 2).setDrain(true)),
                        frame(new Close())),
                joined(
                        frame(receiver(0, null)
                                .setSource(new Source()
                                        .setDynamic(true)
                                        .setCapabilities(Symbol.valueOf("temporary-queue")))),
                        frame(sender(1, "/exchanges/amq.topic/k")),
                        frame(transfer(1, 0).setMore(true), message(new Header())),
                        frame(new Transfer().setHandle(1), message(new AmqpValue<>("v"))),
                        frame(new Detach().setHandle(0))));
    }

    @Override
    public int rounds() {
        return 500;
    }

    /** All but the first seed come after a login, which is left whole so that the mutations reach what follows. */
    @Override
    public void accept(byte[] input) {
        boolean logsIn = input.length > 0 && input[0] == 'A';
        PortFuzzing.converse(Protocol.AMQP, logsIn ? new byte[][] {input} : new byte[][] {LOGIN, input});
    }

    private static byte[] declared(String type) {
        return joined(
                frame(sender(0, "/management").setName("m").setProperties(PAIRED)),
                frame(receiver(1, "/management").setName("m").setProperties(PAIRED)),
                frame(flow(1, 0, 9)),
                frame(
                        transfer(0, 0).setSettled(true),
                        message(
                                new Properties().setSubject("PUT").setTo("/queues/q"),
                                new AmqpValue<>(Map.of("arguments", Map.of("x-queue-type", type))))));
    }

    private static byte[] joined(byte[]... parts) {
        FieldWriter out = new FieldWriter();
        Stream.of(parts).forEach(out::bytes);
        return out.toBytes();
    }
}
