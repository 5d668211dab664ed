package mqsh.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import mqsh.cli.testing.Cli;
import org.junit.jupiter.api.Test;

/** For a broker with topics. */
public interface TopicContract extends BrokerUnderTest {
    @Test
    default void everySubscriberHearsATopic() {
        String topic = "topic://" + newName();
        try (Cli.Running one = mqsh().start("subscribe", topic, "--count", "3").awaitListening();
                Cli.Running two = mqsh().start("subscribe", topic, "--count", "1", "--where", ".json == 2")
                        .awaitListening()) {
            fill(topic, 3);

            assertThat(one.finish().assertOk().lines()).isEqualTo(numbers(1, 3));
            assertThat(two.finish().assertOk().lines()).containsExactly("2");
        }
    }

    @Test
    default void aTopicWithoutSubscribersIsNoError() {
        assertThat(mqsh().ok("send", "/topic/" + newName(), "unheard", "-o", "json")
                        .json()
                        .path("sent")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    default void ctrlCEndsASubscriptionAndSaysWhatCame() {
        String topic = "topic://" + newName();
        try (Cli.Running subscriber = mqsh().start("subscribe", topic).awaitListening()) {
            fill(topic, 2);

            assertThat(subscriber.awaitOut("2\n").interrupt().assertOk().err()).contains("Received 2 messages");
        }
    }

    @Test
    default void aQuietTopicPassesAsEmpty() {
        mqsh().ok("expect", "topic://" + newName(), "--none", "--timeout", "0");
    }
}
