package mqsh.cli.driver.jms.artemis;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.management.ResourceNames;

/** The settings under which Artemis confirms a message that its queue does not get, or does not keep. */
record ResendChecks(Management management, ClientSession.QueueQuery queue, String where, Consumer<String> notices) {

    void requireNoDrops() throws Exception {
        Optional<String> danger = ofQueue();
        try {
            danger = danger.isPresent() ? danger : ofAddress();
        } catch (Failure notAllowed) {
            notices.accept("cannot check whether " + where + " drops or diverts messages: " + notAllowed.getMessage());
        }
        if (danger.isPresent()) {
            throw Failure.refused(where + " " + danger.get() + ". Choose another, or add --force");
        }
    }

    private Optional<String> ofQueue() {
        if (requireNonNullElse(queue.getRingSize(), -1L) >= 0) {
            return Optional.of("is a ring of " + queue.getRingSize() + ", which drops its oldest messages when full");
        }
        return Boolean.TRUE.equals(queue.isLastValue()) || queue.getLastValueKey() != null
                ? Optional.of("is a last-value queue, in which a message replaces any other with its key")
                : Optional.empty();
    }

    private Optional<String> ofAddress() throws Exception {
        String address = queue.getAddress().toString();
        JsonNode settings = Json.MAPPER.readTree(
                String.valueOf(management.invoke(ResourceNames.BROKER, "getAddressSettingsAsJSON", address)));
        if (Stream.of("addressFullMessagePolicy", "pageFullMessagePolicy", "diskFullMessagePolicy")
                .anyMatch(policy -> settings.path(policy).asText().equals("DROP"))) {
            return Optional.of(
                    "has the policy DROP: when its address or the disk is full, the broker confirms messages and drops them");
        }
        for (String divert : divertsOf(address)) {
            if (String.valueOf(management.invoke(ResourceNames.DIVERT + divert, "isExclusive"))
                    .equals("true")) {
                return Optional.of("is behind the exclusive divert '" + divert + "', which sends messages elsewhere");
            }
            notices.accept("the divert '" + divert + "' copies what is sent to " + where);
        }
        return Optional.empty();
    }

    private List<String> divertsOf(String address) throws Exception {
        List<String> diverts = new ArrayList<>(management.names(ResourceNames.BROKER, "getDivertNames"));
        if (!diverts.isEmpty()) {
            diverts.retainAll(management.names(ResourceNames.ADDRESS + address, "getBindingNames"));
        }
        return diverts;
    }
}
