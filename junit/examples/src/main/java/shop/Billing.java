package shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.amqp.AmqpRejectAndDontRequeueException;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.messaging.handler.annotation.SendTo;
import org.springframework.stereotype.Component;

@Component
class Billing {
    final Set<String> billed = ConcurrentHashMap.newKeySet();
    volatile boolean bankIsDown;

    @RabbitListener(queues = "orders")
    @SendTo("shop/invoice.sent")
    String bill(byte[] body) {
        if (bankIsDown) {
            throw new AmqpRejectAndDontRequeueException("the bank is down");
        }
        String order = new String(body, UTF_8);
        return billed.add(order) ? "invoice for " + order : null;
    }
}
