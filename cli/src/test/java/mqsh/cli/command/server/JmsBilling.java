package mqsh.cli.command.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.listener.adapter.JmsResponse;
import org.springframework.messaging.support.MessageBuilder;

/** A Spring Boot application that knows nothing of mqsh. It invoices each order. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
public class JmsBilling {
    public static void main(String[] arguments) {
        SpringApplication.run(JmsBilling.class, arguments);
    }

    @JmsListener(destination = "orders")
    public JmsResponse<?> invoice(String text) throws IOException {
        JsonNode order = new ObjectMapper().readTree(text);
        return JmsResponse.forTopic(
                MessageBuilder.withPayload("{\"order\": " + order.path("id") + "}")
                        .setHeader("total", order.path("total").asInt())
                        .build(),
                "invoices");
    }
}
