package mqsh.cli.testing;

import java.nio.file.Path;
import mqsh.junit.BrokerExtension;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A test class with a new embedded broker and an empty home for each test. */
public abstract class OnEmbedded {
    @RegisterExtension
    protected final BrokerExtension broker = new BrokerExtension();

    protected Path home;
    protected Cli mqsh;

    @BeforeEach
    void pointAtTheBroker(@TempDir Path folder) {
        home = folder;
        mqsh = Cli.in(home).on(broker.amqpUrl(), broker.apiUrl());
    }
}
