package mqsh.cli.command.server;

import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.amqp.RabbitAutoConfiguration;

/** A Spring Boot application that knows nothing of mqsh. It publishes one message, and ends. */
@SpringBootConfiguration(proxyBeanMethods = false)
@ImportAutoConfiguration(RabbitAutoConfiguration.class)
public class RabbitGreeter {
    public static void main(String[] arguments) {
        try (var context = SpringApplication.run(RabbitGreeter.class, arguments)) {
            context.getBean(RabbitTemplate.class).convertAndSend("amq.topic", "greetings", "hello");
        }
    }
}
