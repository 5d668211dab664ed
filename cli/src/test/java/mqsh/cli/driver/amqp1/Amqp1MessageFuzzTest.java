package mqsh.cli.driver.amqp1;

import static mqsh.testing.RawAmqp1.message;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.support.Cancellation;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.testing.FuzzTarget;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Footer;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;

/** Whatever a broker sends as a message is refused cleanly, or can be sent again with the same body. */
class Amqp1MessageFuzzTest implements FuzzTarget {
    private static final PublishRequest FORCED = new PublishRequest(
            Duration.ZERO,
            false,
            PublishRequest.Purpose.RESEND,
            true,
            DriverOptions.NONE,
            new Cancellation(),
            notice -> {});

    @Override
    public List<byte[]> seeds() {
        return List.of(
                message(
                        new Header().setDurable(true).setTimeToLive(9).setPriority((byte) 1),
                        new MessageAnnotations(Map.of(Symbol.valueOf("x-opt-deaths"), new Object[] {Map.of("ttl", 1)})),
                        new Properties()
                                .setMessageId(new UUID(1, 2))
                                .setReplyTo("/queues/%20")
                                .setCreationTime(1),
                        new ApplicationProperties(Map.of("n", new int[] {1, 2})),
                        new Data(new byte[2]),
                        new Data(new byte[1]),
                        new Footer(Map.of(Symbol.valueOf("x-f"), 'c'))),
                message(
                        new Properties().setSubject("s").setCorrelationId(UnsignedLong.valueOf(7)),
                        new AmqpValue<>("text")),
                message(new AmqpValue<>(Map.of("k", List.of(1.5, true)))));
    }

    @Override
    public void accept(byte[] input) {
        for (Mapping mapping : List.of(Mapping.RABBITMQ, Mapping.STANDARD)) {
            Message read;
            try {
                read = IncomingMessages.decode(MessageOutline.cut(input, 0, input.length, true), mapping, "q")
                        .message();
            } catch (InvalidValueException refused) {
                return;
            }
            byte[] sent = new OutgoingMessages(mapping, new LossGuard("broker", FORCED))
                    .encode(read)
                    .toBytes();
            assertThat(MessageOutline.cut(sent, 0, sent.length, true).body()).isEqualTo(read.body());
        }
    }
}
