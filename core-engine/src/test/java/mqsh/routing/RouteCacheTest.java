package mqsh.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import org.junit.jupiter.api.Test;

class RouteCacheTest {
    private final Random random = new Random(7);
    private final Router router = new Router();

    @Test
    void aRememberedRouteIsAlwaysTheOneThatWouldBeWorkedOut() {
        int routed = 0;
        for (int step = 0; step < 20_000; step++) {
            change();
            for (int i = 0; i < 8; i++) {
                Envelope envelope = envelope();
                List<String> expected = router.steps(envelope.message().exchange(), envelope, false).stream()
                        .filter(taken -> !taken.toExchange())
                        .map(RouteStep::destination)
                        .distinct()
                        .toList();
                assertThat(router.route(envelope)).as("step %d", step).isEqualTo(expected);
                routed += expected.isEmpty() ? 0 : 1;
            }
        }
        assertThat(routed).isGreaterThan(10_000);
    }

    @Test
    void aDelayedExchangeIsAskedAboutEveryMessage() {
        FieldTable type = table(ExchangeType.DELAYED_TYPE_ARGUMENT, "fanout");
        router.addExchange(new ExchangeDefinition("later", ExchangeType.DELAYED, true, false, false, type));
        router.bind(Binding.toQueue("later", "q", ""));
        Envelope envelope = Envelope.of(Message.ofText("later", "", ""));
        Message asking =
                envelope.message().withProperties(MessageProperties.NONE.withHeader(Delay.HEADER, FieldValue.of(5)));
        assertThat(router.route("later", envelope, true)).isEqualTo(new RoutingResult(List.of("q"), List.of()));
        assertThat(router.route("later", Envelope.of(asking), true))
                .isEqualTo(new RoutingResult(List.of(), List.of("later")));
    }

    private void change() {
        String exchange = anyExchange();
        boolean toExchange = random.nextInt(3) == 0;
        Binding binding = new Binding(
                exchange, toExchange ? anyExchange() : any("p", "q"), toExchange, any("a", "#"), table("h", "1"));
        switch (random.nextInt(12)) {
            case 0 -> router.removeExchange(exchange);
            case 1, 2 -> router.addExchange(ExchangeDefinition.durable(exchange, any("direct", "topic", "headers")));
            case 3 -> {
                FieldTable alternate = table(ExchangeDefinition.ALTERNATE_EXCHANGE, anyExchange());
                router.setPolicies(new Policies(List.of(new Policy("p", exchange, "all", 0, alternate)), List.of()));
            }
            case 4, 5, 6 -> router.unbind(binding);
            default -> {
                if (router.exchange(exchange) != null) {
                    router.bind(binding);
                }
            }
        }
    }

    private Envelope envelope() {
        MessageProperties properties = MessageProperties.NONE.withHeader("h", FieldValue.of(any("1", "2")));
        return new Envelope(
                new Message(anyExchange(), any("a", "b"), properties, new byte[0]),
                random.nextInt(5) == 0 ? List.of("a") : List.of());
    }

    /** The first two have the same hash code, and so share their slots. */
    private String anyExchange() {
        return any("Aa", "BB", "c");
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static FieldTable table(String name, String value) {
        return FieldTable.builder().put(name, value).build();
    }
}
