package mqsh.junit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import mqsh.model.Definitions;
import mqsh.server.BrokerBuilder;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Starts and stops a {@link TestBroker} around tests.
 *
 * <ul>
 *   <li>In an instance field with {@code @RegisterExtension}, it is a new broker for each test.
 *   <li>In a static field it is one broker for the class, for an application that is slow to start. After each test its
 *       faults are cleared and its queues emptied.
 * </ul>
 */
public final class BrokerExtension extends TestBroker
        implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    /** The test class that shares this broker. */
    private volatile @Nullable ExtensionContext owner;

    public BrokerExtension() {
        this(builder -> {});
    }

    /** Each broker is built with these settings. */
    public BrokerExtension(Consumer<BrokerBuilder> settings) {
        super(settings);
    }

    /** Each broker starts with the topology in this RabbitMQ definitions file. */
    public static BrokerExtension withDefinitions(Path file) {
        try {
            Definitions definitions = Definitions.read(file);
            return new BrokerExtension(builder -> builder.definitions(definitions));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        if (owner == null) {
            owner = context;
            reopen();
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        reopen();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (owner == null) {
            close();
        } else {
            reset();
        }
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (context.equals(owner)) {
            owner = null;
            close();
        }
    }
}
