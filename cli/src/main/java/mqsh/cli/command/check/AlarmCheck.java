package mqsh.cli.command.check;

import static mqsh.cli.command.check.Check.Step.ALARMS;
import static mqsh.cli.command.check.Check.Verdict.FAILED;
import static mqsh.cli.command.check.Check.Verdict.OK;
import static mqsh.cli.command.check.Check.Verdict.SKIPPED;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.Alarms;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.support.Failure;

/** Finds out whether the broker holds publishers back for want of memory or disk. */
record AlarmCheck(Broker broker) {
    Check check() {
        try {
            Optional<List<String>> alarms = broker.capability(Alarms.class)
                    .map(Alarms::inEffect)
                    .or(() -> broker.capability(ManagementApi.class).map(AlarmCheck::ofRabbitMq));
            if (alarms.isEmpty()) {
                return ALARMS.is(SKIPPED, "this kind of broker does not tell them");
            }
            return alarms.get().isEmpty()
                    ? ALARMS.is(OK, "none is in effect")
                    : ALARMS.is(
                            FAILED,
                            String.join("; ", alarms.get())
                                    + ". Publishers are held back until there is room: drain queues, or raise the limit");
        } catch (Failure failure) {
            return ALARMS.is(SKIPPED, "unknown: " + failure.getMessage());
        }
    }

    /** Any user of the API may ask this, and the answer is live. The listing of nodes is neither. */
    private static List<String> ofRabbitMq(ManagementApi api) {
        JsonNode health = api.briefly().health("alarms");
        if (health.path("status").asText().equals("ok")) {
            return List.of();
        }
        List<String> named = health.path("alarms")
                .valueStream()
                .map(alarm -> alarm.path("resource").asText() + " alarm on "
                        + alarm.path("node").asText())
                .toList();
        return named.isEmpty() ? List.of("alarm: " + health.path("reason").asText()) : named;
    }
}
