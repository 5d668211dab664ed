package mqsh.server.web;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Function;
import mqsh.broker.BrokerNode;
import mqsh.broker.session.Client;
import mqsh.model.InvalidValueException;
import mqsh.model.account.User;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Role;

/** A request of the page, after its login. */
record PageRequest(HttpCall call, User user) {
    BrokerNode broker() {
        return call.loop().broker();
    }

    /** Does the work with the permissions that a connection of this user would have. */
    <T> T asClient(Function<Client, T> work) {
        return call.asClient(user, requireNonNullElse(call.query("vhost"), BrokerNode.DEFAULT_VHOST), work);
    }

    /** As in the management API. */
    boolean maySeeTopology() {
        return Role.MANAGEMENT.isHeldBy(user);
    }

    /** Empty if it is not given. */
    String text(String name) {
        return requireNonNullElse(call.query(name), "");
    }

    long number(String name) {
        if (!text(name).matches("[0-9]{1,18}")) {
            throw new InvalidValueException("'" + name + "' must be a whole number that is not negative");
        }
        return Long.parseLong(text(name));
    }
}
