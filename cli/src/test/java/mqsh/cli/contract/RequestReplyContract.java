package mqsh.cli.contract;

import static org.assertj.core.api.Assertions.assertThat;

import mqsh.cli.testing.Cli;
import org.junit.jupiter.api.Test;

/** For a broker that can route an answer back. */
public interface RequestReplyContract extends BrokerUnderTest {
    @Test
    default void aTemplateAnswersWithFieldsOfTheRequest() {
        String queue = newQueue();
        try (Cli.Running service = mqsh().start(
                        "reply", queue, "--template", "{\"n\":{{seq}},\"for\":{{.json.sku | tojson}}}", "--count", "2")
                .awaitListening()) {
            assertThat(mqsh().ok("request", queue, "{\"sku\": \"{{uuid}}\"}", "-t", "60s")
                            .out())
                    .isEqualTo("{\"n\":1,\"for\":\"{{uuid}}\"}\n");
            assertThat(mqsh().ok("request", queue, "{\"sku\": 7}", "-t", "60s").out())
                    .isEqualTo("{\"n\":2,\"for\":7}\n");

            assertThat(service.finish().assertOk().lines()).hasSize(2);
        }
        assertThat(drain(queue)).isEmpty();
    }

    @Test
    default void aCommandAnswersWithItsOutput() {
        String queue = newQueue();
        try (Cli.Running service =
                mqsh().start("reply", queue, "--exec", "tr a-z A-Z").awaitListening()) {
            assertThat(mqsh().ok("request", queue, "$(quiet); `please`", "-o", "raw", "-t", "60s")
                            .out())
                    .isEqualTo("$(QUIET); `PLEASE`");
        }
    }

    @Test
    default void noAnswerIsExitThree() {
        mqsh().run("request", newQueue(), "anyone?", "--timeout", "200ms").assertFailed(3, "no answer");
    }
}
