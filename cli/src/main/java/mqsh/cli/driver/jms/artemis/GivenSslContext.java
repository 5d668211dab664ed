package mqsh.cli.driver.jms.artemis;

import java.util.Map;
import javax.net.ssl.SSLContext;
import org.apache.activemq.artemis.core.remoting.impl.ssl.DefaultSSLContextFactory;
import org.apache.activemq.artemis.spi.core.remoting.ssl.SSLContextConfig;

/** Artemis builds its TLS from key stores, unless a service like this one hands it a context. */
public final class GivenSslContext extends DefaultSSLContextFactory {
    /** The connector parameter that holds the context. */
    static final String PARAMETER = "mqsh.sslContext";

    @Override
    public SSLContext getSSLContext(SSLContextConfig config, Map<String, Object> parameters) throws Exception {
        return parameters.get(PARAMETER) instanceof SSLContext given ? given : super.getSSLContext(config, parameters);
    }

    @Override
    public int getPriority() {
        return super.getPriority() + 1;
    }
}
