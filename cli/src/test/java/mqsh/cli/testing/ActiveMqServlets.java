package mqsh.cli.testing;

import org.apache.activemq.web.AjaxServlet;
import org.apache.activemq.web.MessageServlet;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;

/** ActiveMQ's own Ajax and REST servlets, at {@code /amq} and {@code /api/message}. */
public final class ActiveMqServlets implements EmbeddedActiveMq.Extension {
    private static EmbeddedActiveMq shared;

    /** The servlets keep their connection factory in a static field, so a JVM can have only one broker with them. */
    public static synchronized EmbeddedActiveMq shared() {
        if (shared == null) {
            shared = EmbeddedActiveMq.start(new ActiveMqServlets());
        }
        return shared;
    }

    @Override
    @SuppressWarnings("deprecation") // ActiveMQ has deprecated its REST servlet, and still ships it.
    public void servlets(ServletContextHandler context, String brokerUrl) {
        context.setInitParameter("org.apache.activemq.brokerURL", brokerUrl);
        ServletHolder ajax = context.addServlet(AjaxServlet.class, "/amq/*");
        ajax.setAsyncSupported(true);
        // Polls expire this soon, so that a short test spans the end of some.
        ajax.setInitParameter("maximumReadTimeout", "1500");
        context.addServlet(MessageServlet.class, "/api/message/*").setAsyncSupported(true);
    }
}
