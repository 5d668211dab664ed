package mqsh.cli.driver.artemis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Optional;
import java.util.stream.Stream;
import mqsh.cli.driver.AllowedAttempts;

/** The settings that apply to an address. The broker leaves out those that have their default. */
public record AddressSettings(JsonNode json) {
    /** For a broker that cannot be asked. */
    public static final AddressSettings USUAL = new AddressSettings(MissingNode.getInstance());

    private static final long USUAL_DELIVERIES = 10;

    /** After its last delivery a message is dead-lettered, or destroyed if its address has nowhere for that. */
    public AllowedAttempts attempts(boolean requeueIsFree) {
        long deliveries = json.path("maxDeliveryAttempts").asLong(USUAL_DELIVERIES);
        return deliveries <= 0
                ? AllowedAttempts.UNLIMITED
                : new AllowedAttempts(deliveries - 1, json.isMissingNode(), requeueIsFree);
    }

    /**
     * If so, a dead or expired message is kept only if it was sent to the plain address, and not to {@code
     * ADDRESS::QUEUE}.
     */
    public boolean sortsDeadByAddress() {
        return json.path("autoCreateDeadLetterResources").asBoolean()
                || json.path("autoCreateExpiryResources").asBoolean();
    }

    /** Why the address drops messages that it confirms, if it does. The text completes the sentence "QUEUE ...". */
    public Optional<String> drops() {
        if (Stream.of("addressFullMessagePolicy", "pageFullMessagePolicy", "diskFullMessagePolicy")
                .anyMatch(policy -> json.path(policy).asText().equals("DROP"))) {
            return Optional.of(
                    "has the policy DROP: when its address or the disk is full, the broker confirms messages and drops them");
        }
        return !json.path("noExpiry").asBoolean()
                        && Stream.of("expiryDelay", "maxExpiryDelay")
                                .anyMatch(delay -> json.path(delay).asLong(-1) == 0)
                ? Optional.of("has an expiry delay of 0, so messages expire as they arrive")
                : Optional.empty();
    }

    boolean deletesQueuesWithMessages() {
        return json.path("autoDeleteQueuesMessageCount").asLong() != 0;
    }

    boolean nonDestructive() {
        return json.path("defaultNonDestructive").asBoolean();
    }
}
