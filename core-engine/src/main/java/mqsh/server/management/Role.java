package mqsh.server.management;

import java.util.Set;
import mqsh.broker.error.ReplyCode;
import mqsh.model.account.User;

/** What a user's tags let it do in the management API. */
public enum Role {
    MANAGEMENT("Not management user", "management", "policymaker", "monitoring", User.ADMINISTRATOR),
    POLICYMAKER("Not policymaker user", "policymaker", User.ADMINISTRATOR),
    MONITORING("Not monitor user", "monitoring", User.ADMINISTRATOR),
    ADMINISTRATOR("Not administrator user", User.ADMINISTRATOR);

    private final String refusal;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<String> tags;

    Role(String refusal, String... tags) {
        this.refusal = refusal;
        this.tags = Set.of(tags);
    }

    public boolean isHeldBy(User user) {
        return user.tags().stream().anyMatch(tags::contains);
    }

    void require(User user) {
        if (!isHeldBy(user)) {
            throw ReplyCode.ACCESS_REFUSED.because(refusal);
        }
    }
}
