package mqsh.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.Collectors;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.entity.Binding;
import mqsh.topology.SampleMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MismatchTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TOPIC  | order.eu.*   | order.us.new    | word 2 is 'us', not 'eu'
            TOPIC  | order.*      | order.eu.new    | word 3, 'new', is one too many ('*' stands for exactly one word)
            TOPIC  | order.*      | order           | the key ends where the binding wants one more word for '*'
            TOPIC  | `#.created`  | a.b.create      | word 3 is 'create', not 'created'
            TOPIC  | order.eu.new | order.new       | the key lacks 'eu' before 'new'
            TOPIC  | order*       | orders          | the key is 'orders', not 'order*' (a wildcard must be a whole word)
            DIRECT | order.*      | order.eu        | word 2 is 'eu', not '*' (a direct exchange has no wildcards)
            DIRECT | order        | Order           | the key is 'Order', not 'order' (case counts)
            """)
    void namesTheWordThatFailed(ExchangeType type, String pattern, String key, String reason) {
        assertThat(Mismatch.of(type, Binding.toQueue("e", "q", pattern), envelope(key))
                        .reason())
                .isEqualTo(reason);
    }

    @Test
    void namesEachHeaderThatFailed() {
        FieldTable wanted = FieldTable.builder()
                .put("a", 4)
                .put("b", "x")
                .put("c", "x")
                .put("d", "x")
                .put("e", "x")
                .build();
        FieldTable sent = FieldTable.builder()
                .put("a", "4")
                .put("b", "y")
                .put("C", "x")
                .put("e", "x")
                .build();

        Mismatch mismatch = Mismatch.of(
                ExchangeType.HEADERS,
                new Binding("e", "q", false, "", wanted),
                new SampleMessage("", sent).envelope("e"));

        assertThat(mismatch.reason().split("; header "))
                .containsExactly(
                        "header 'a' is the string '4', not the long '4'",
                        "'b' is 'y', not 'x'",
                        "'c' is missing (the message has 'C'; case counts)",
                        "'d' is missing");
    }

    @Test
    void findsAFaultExactlyWhenTheRouterDoesNotMatch() {
        Random random = new Random(5);
        for (int i = 0; i < 5000; i++) {
            ExchangeType type = i % 4 == 0 ? ExchangeType.DIRECT : ExchangeType.TOPIC;
            Binding binding = Binding.toQueue("amq." + type.label(), "q", key(random));
            Envelope envelope = envelope(key(random));
            Router router = new Router();
            router.bind(binding);

            assertThat(Mismatch.of(type, binding, envelope).distance() > 0)
                    .as("%s and %s", binding, envelope)
                    .isEqualTo(router.route(binding.source(), envelope, false)
                            .queues()
                            .isEmpty());
        }
    }

    private static String key(Random random) {
        String[] words = {"a", "ab", "A", "", "*", "#"};
        return random.ints(random.nextInt(5), 0, words.length)
                .mapToObj(i -> words[i])
                .collect(Collectors.joining("."));
    }

    private static Envelope envelope(String key) {
        return Envelope.of(Message.ofText("e", key, ""));
    }
}
