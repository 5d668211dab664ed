package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;

import mqsh.broker.access.Users;
import mqsh.testing.ApiClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EmbeddedIsolationTest extends IsolationContract {
    private final EmbeddedBroker broker = EmbeddedBroker.start();

    @Override
    ApiClient api() {
        return new ApiClient(broker.address(Protocol.HTTP), "guest", "guest");
    }

    @Override
    String amqpUrl(String vhost) {
        return broker.amqpUrl(vhost);
    }

    @Override
    @AfterEach
    void deleteThem() {
        broker.close();
    }

    @Test
    void guestLogsInOnlyFromLoopback() {
        api().putUser("remote", "");
        broker.run(state -> {
            Users users = state.users();
            assertThat(users.authenticate("guest", "guest", true)).isNotNull();
            assertThat(users.authenticate("guest", "guest", false)).isNull();
            assertThat(users.identify("guest", false)).isNull();
            assertThat(users.authenticate("remote", ApiClient.PASSWORD, false)).isNotNull();
        });
    }

    @Test
    void aBrokerWithItsOwnUserHasNoGuest() {
        try (EmbeddedBroker own = EmbeddedBroker.builder().user("ops", "s3cret").start()) {
            assertThat(new ApiClient(own.address(Protocol.HTTP), "guest", "guest")
                            .request("GET", "whoami", null)
                            .status())
                    .isEqualTo(401);
            assertThat(new ApiClient(own.address(Protocol.HTTP), "ops", "s3cret")
                            .request("GET", "users", null)
                            .status())
                    .isEqualTo(200);
        }
    }
}
