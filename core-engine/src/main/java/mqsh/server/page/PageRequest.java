package mqsh.server.page;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Function;
import mqsh.broker.BrokerNode;
import mqsh.broker.session.Client;
import mqsh.model.account.User;
import mqsh.server.http.HttpCall;
import mqsh.server.http.WholeNumbers;
import mqsh.server.management.Role;

/** A request from the page, whose user has logged in. */
record PageRequest(HttpCall call, User user) {
    BrokerNode broker() {
        return call.loop().broker();
    }

    /** Does the work with the permissions that a connection of this user would have. */
    <T> T asClient(Function<Client, T> work) {
        return call.asClient(user, requireNonNullElse(call.query("vhost"), BrokerNode.DEFAULT_VHOST), work);
    }

    /** The topology needs the same tag as the management API does. */
    boolean maySeeTopology() {
        return Role.MANAGEMENT.isHeldBy(user);
    }

    /** A query parameter, or an empty string if the request has none of that name. */
    String text(String name) {
        return requireNonNullElse(call.query(name), "");
    }

    boolean flag(String name) {
        return text(name).equals("true");
    }

    long number(String name) {
        return WholeNumbers.parse(name, text(name));
    }
}
