package mqsh.broker.vhost;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.model.DeathReason;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import org.junit.jupiter.api.Test;

class DeathHistoryTest {
    @Test
    void entriesThatAConsumerAnnotatedInAnotherShapeAreIgnored() {
        FieldTable withoutCount =
                FieldTable.builder().put("queue", "q").put("reason", "rejected").build();
        Message message = Message.ofText("", "q", "m")
                .withProperties(MessageProperties.NONE.withHeader(
                        "x-death", new FieldValue.Array(List.of(FieldValue.of("text"), withoutCount))));

        DeathHistory history = DeathHistory.of(message, true).plus("q", DeathReason.REJECTED, message, 0);

        assertThat(history.deaths()).extracting(death -> death.integer("count")).containsExactly(1L);
    }
}
