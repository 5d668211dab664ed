package mqsh.junit;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** With {@code @ExtendWith}, gives each test and its set-up methods a new {@link TestBroker} as a parameter. */
public final class BrokerPerTest implements ParameterResolver, AfterEachCallback {
    private static final Namespace NAMESPACE = Namespace.create(BrokerPerTest.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == TestBroker.class
                && context.getTestMethod().isPresent();
    }

    /** Uses only the methods that JUnit 5 and 6 both have. */
    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Store store = context.getStore(NAMESPACE);
        TestBroker broker = store.get(TestBroker.class, TestBroker.class);
        if (broker == null) {
            broker = new TestBroker(builder -> {});
            store.put(TestBroker.class, broker);
        }
        return broker;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        TestBroker broker = context.getStore(NAMESPACE).remove(TestBroker.class, TestBroker.class);
        if (broker != null) {
            broker.close();
        }
    }
}
