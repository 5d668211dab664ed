package mqsh.cli.command.admin;

import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class RabbitMqSettingsIT extends OnRabbitMq implements SettingsContract {
    @BeforeAll
    void createUser() {
        api.putUser(user(), "");
    }

    @AfterAll
    void deleteUser() {
        api.call("DELETE", "users/" + user(), null);
    }

    @Override
    public Cli administrator() {
        return mqsh();
    }

    @Override
    public String user() {
        return "user-" + vhost;
    }
}
