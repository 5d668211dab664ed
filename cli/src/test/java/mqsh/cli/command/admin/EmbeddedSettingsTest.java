package mqsh.cli.command.admin;

import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnEmbedded;
import org.junit.jupiter.api.BeforeEach;

class EmbeddedSettingsTest extends OnEmbedded implements SettingsContract {
    @BeforeEach
    void createUser() {
        mqsh.withInput("secret").ok("user", "create", user());
    }

    @Override
    public Cli administrator() {
        return mqsh;
    }

    @Override
    public String user() {
        return "app";
    }
}
