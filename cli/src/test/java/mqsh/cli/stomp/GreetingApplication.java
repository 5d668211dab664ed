package mqsh.cli.stomp;

import java.security.Principal;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.DispatcherServletAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration;
import org.springframework.boot.autoconfigure.websocket.servlet.WebSocketServletAutoConfiguration;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.handler.annotation.SendTo;
import org.springframework.messaging.simp.annotation.SendToUser;
import org.springframework.messaging.simp.config.ChannelRegistration;
import org.springframework.messaging.simp.config.MessageBrokerRegistry;
import org.springframework.messaging.simp.stomp.StompCommand;
import org.springframework.messaging.simp.stomp.StompHeaderAccessor;
import org.springframework.messaging.support.ChannelInterceptor;
import org.springframework.messaging.support.MessageHeaderAccessor;
import org.springframework.stereotype.Controller;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.config.annotation.EnableWebSocketMessageBroker;
import org.springframework.web.socket.config.annotation.StompEndpointRegistry;
import org.springframework.web.socket.config.annotation.WebSocketMessageBrokerConfigurer;
import org.springframework.web.socket.server.support.HttpSessionHandshakeInterceptor;

/** A Spring Boot application with the simple broker. It is not auto-configured, since JMS is on the class path too. */
@SpringBootConfiguration(proxyBeanMethods = false)
@ImportAutoConfiguration({
    ServletWebServerFactoryAutoConfiguration.class,
    DispatcherServletAutoConfiguration.class,
    WebSocketServletAutoConfiguration.class
})
@EnableWebSocketMessageBroker
@Controller
class GreetingApplication implements WebSocketMessageBrokerConfigurer {
    @MessageMapping("/greet")
    String greet(String name) {
        return "Hello, " + name;
    }

    @MessageMapping("/announce")
    @SendTo("/topic/news")
    String announce(String text) {
        return "News: " + text;
    }

    @MessageMapping("/boom")
    @SendToUser(destinations = "/queue/errors", broadcast = false)
    String boom(String text) {
        return "cannot " + text;
    }

    @MessageMapping("/whoami")
    @SendToUser("/queue/me")
    String whoAmI(StompHeaderAccessor headers) {
        Principal user = headers.getUser();
        return user == null ? "nobody" : user.getName();
    }

    @Override
    public void registerStompEndpoints(StompEndpointRegistry endpoints) {
        endpoints.addEndpoint("/ws");
        endpoints.addEndpoint("/sockjs").withSockJS();
        endpoints.addEndpoint("/polling").withSockJS().setWebSocketEnabled(false);
        endpoints
                .addEndpoint("/members")
                .addInterceptors(new HttpSessionHandshakeInterceptor() {
                    @Override
                    public boolean beforeHandshake(
                            ServerHttpRequest request,
                            ServerHttpResponse response,
                            WebSocketHandler handler,
                            Map<String, Object> attributes) {
                        response.setStatusCode(HttpStatus.FOUND);
                        response.getHeaders().set("Location", "/login;jsessionid=hunter2");
                        return false;
                    }
                })
                .withSockJS();
        endpoints.addEndpoint("/guarded").addInterceptors(new HttpSessionHandshakeInterceptor() {
            @Override
            public boolean beforeHandshake(
                    ServerHttpRequest request,
                    ServerHttpResponse response,
                    WebSocketHandler handler,
                    Map<String, Object> attributes) {
                boolean allowed =
                        List.of("Bearer a=b").equals(request.getHeaders().get("Authorization"));
                if (!allowed) {
                    response.setStatusCode(HttpStatus.UNAUTHORIZED);
                }
                return allowed;
            }
        });
    }

    @Override
    public void configureMessageBroker(MessageBrokerRegistry broker) {
        broker.setApplicationDestinationPrefixes("/app")
                .setPreservePublishOrder(true)
                .enableSimpleBroker("/topic", "/queue");
    }

    /** One thread, which keeps the order; and a token in CONNECT names the user. */
    @Override
    public void configureClientInboundChannel(ChannelRegistration inbound) {
        inbound.taskExecutor().corePoolSize(1);
        inbound.interceptors(new ChannelInterceptor() {
            @Override
            public Message<?> preSend(Message<?> message, MessageChannel channel) {
                StompHeaderAccessor headers = MessageHeaderAccessor.getAccessor(message, StompHeaderAccessor.class);
                String token = headers.getFirstNativeHeader("token");
                if (headers.getCommand() == StompCommand.CONNECT && token != null) {
                    headers.setUser(() -> token);
                }
                return message;
            }
        });
    }
}
