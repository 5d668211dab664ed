package mqsh.server;

import io.netty.channel.ChannelPipeline;
import java.util.Locale;
import mqsh.model.PublicApi;
import mqsh.server.amqp.AmqpConnection;
import mqsh.server.http.HttpServer;
import mqsh.server.mqtt.MqttConnection;
import mqsh.server.net.BrokerLoop;
import mqsh.server.stomp.Prefixes;
import mqsh.server.stomp.StompConnection;
import org.jspecify.annotations.Nullable;

/** What a listener speaks. */
@PublicApi
public enum Protocol {
    AMQP(false),
    AMQPS(true),
    STOMP(false),
    STOMPS(true),
    HTTP(false),
    HTTPS(true),
    MQTT(false),
    MQTTS(true);

    private final boolean secure;

    Protocol(boolean secure) {
        this.secure = secure;
    }

    public boolean isSecure() {
        return secure;
    }

    public String scheme() {
        return this == STOMPS ? "stomp+ssl" : name().toLowerCase(Locale.ROOT);
    }

    /** A protocol's classes load with its first connection. */
    void serve(ChannelPipeline pipeline, BrokerLoop loop, HttpServer http, @Nullable Prefixes prefixes) {
        switch (this) {
            case AMQP, AMQPS -> pipeline.addLast(new AmqpConnection(pipeline.channel(), loop));
            case STOMP, STOMPS ->
                pipeline.addLast(new StompConnection(pipeline.channel(), loop, Prefixes.orSpring(prefixes)));
            case MQTT, MQTTS -> pipeline.addLast(new MqttConnection(pipeline.channel(), loop));
            case HTTP, HTTPS -> http.serve(pipeline);
        }
    }
}
