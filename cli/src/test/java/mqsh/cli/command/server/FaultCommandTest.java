package mqsh.cli.command.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnEmbedded;
import mqsh.junit.QueueProbe;
import mqsh.model.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultCommandTest extends OnEmbedded {
    @Test
    void nacksAndDuplicatesSoManyPublishes() {
        QueueProbe orders = broker.declareQueue("orders");
        mqsh.ok("fault", "nack", "--count", "1", "--key", "orders");
        assertThat(mqsh.ok("fault", "status", "-o", "json")
                        .json()
                        .at("/nack/count")
                        .asInt())
                .isEqualTo(1);
        mqsh.run("send", "orders", "refused").assertFailed(6);
        mqsh.ok("fault", "duplicate");
        mqsh.ok("send", "orders", "twice");
        mqsh.ok("fault", "clear");
        mqsh.ok("send", "orders", "once");
        assertThat(orders.expect(3)).extracting(Message::text).containsExactly("twice", "twice", "once");
    }

    @ParameterizedTest
    @ValueSource(strings = {"delay 1h", "block --for 1h"})
    void holdsAPublisherUntilTheTimeHasPassed(String fault) {
        QueueProbe orders = broker.declareQueue("orders");
        mqsh.ok(("fault " + fault).split(" "));
        Cli.Running send = mqsh.start("send", "orders", "late");
        orders.within(Duration.ofMillis(300)).expectNone();
        await().until(() -> {
            mqsh.ok("fault", "advance", "1h");
            return orders.counts().ready() == 1;
        });
        send.finish().assertOk();
    }

    @Test
    void refusesWhatMakesNoSense() {
        mqsh.run("fault", "nack", "--count", "0").assertFailed(2, "at least 1");
        mqsh.run("fault", "advance", "forever").assertFailed(6, "ten years");
    }
}
