package mqsh.server;

import io.netty.channel.ChannelPipeline;
import java.util.Locale;
import mqsh.server.amqp.AmqpConnection;
import mqsh.server.http.HttpServer;
import mqsh.server.net.BrokerLoop;

/** What a listener speaks. */
public enum Protocol {
    AMQP(false),
    AMQPS(true),
    HTTP(false),
    HTTPS(true);

    private final boolean secure;

    Protocol(boolean secure) {
        this.secure = secure;
    }

    public boolean isSecure() {
        return secure;
    }

    public String scheme() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** A protocol's classes load with its first connection. */
    void serve(ChannelPipeline pipeline, BrokerLoop loop, HttpServer http) {
        switch (this) {
            case AMQP, AMQPS -> pipeline.addLast(new AmqpConnection(pipeline.channel(), loop));
            case HTTP, HTTPS -> http.serve(pipeline);
        }
    }
}
