package mqsh.cli.driver.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.error.Failure;
import mqsh.cli.format.TypedText;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadPlanTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # version | queue                                        | mode           | span    | force | plan
            4.3.6     | classic                                      | BROWSE         | BACKLOG | false | CONSUME 0
            4.3.6     | classic                                      | TAKE_MATCHING  | WATCH   | false | CONSUME 50000
            4.3.6     | classic auto-delete                          | TAKE           | BACKLOG | false | GET 0
            4.3.6     | classic auto-delete                          | TAKE           | LISTEN  | false | auto-delete
            4.3.6     | classic auto-delete                          | TAKE           | LISTEN  | true  | CONSUME 1024
            4.3.6     | classic x-single-active-consumer:bool=true   | TAKE           | LISTEN  | false | GET 0
            4.3.6     | stream                                       | BROWSE         | BACKLOG | false | STREAM 0
            4.3.6     | quorum                                       | BROWSE         | BACKLOG | false | CONSUME 0
            4.3.6     | quorum                                       | TAKE_MATCHING  | WATCH   | false | CONSUME 0
            4.3.6     | quorum x-delivery-limit:long=0               | BROWSE         | BACKLOG | false | cut short
            4.3.6     | quorum x-max-length:long=5                   | TAKE_MATCHING  | PULL    | false | length limit
            4.3.6     | quorum x-max-length:long=5                   | TAKE           | PULL    | false | CONSUME 0
            4.3.6     | quorum x-single-active-consumer:bool=true    | TAKE           | BACKLOG | false | single active consumer
            4.3.6     | quorum x-single-active-consumer:bool=true    | TAKE           | BACKLOG | true  | CONSUME 1
            4.0.5     | quorum                                       | BROWSE         | BACKLOG | false | delivery limit of 20
            4.0.5     | quorum                                       | TAKE_MATCHING  | BACKLOG | false | delivery limit of 20
            4.0.5     | quorum                                       | TAKE_MOST      | BACKLOG | false | CONSUME 0
            4.0.5     | quorum                                       | BROWSE         | BACKLOG | true  | QUORUM_BROWSE 50000
            4.0.5     | quorum x-delivery-limit:long=-1              | TAKE_MATCHING  | PULL    | false | CONSUME 50000
            3.10.8    | quorum                                       | BROWSE         | BACKLOG | false | QUORUM_BROWSE 50000
            3.10.8    | quorum x-delivery-limit:long=2               | BROWSE         | BACKLOG | false | delivery limit of 2
            ''        | classic x-delivery-limit:long=2              | BROWSE         | BACKLOG | false | delivery limit of 2
            ''        | classic                                      | BROWSE         | BACKLOG | false | CONSUME 0
            4.3.6     | unknown                                      | BROWSE         | BACKLOG | false | cannot tell what kind
            4.3.6     | unknown                                      | TAKE           | LISTEN  | false | GET 0
            4.3.6     | unknown                                      | BROWSE         | BACKLOG | true  | GET 0
            """)
    void thePlanFollowsFromTheRequestAndTheFacts(
            String version,
            String queue,
            ReadRequest.Mode mode,
            ReadRequest.Span span,
            boolean force,
            String expected) {
        ReadRequest request =
                new ReadRequest(new Destination.Queue("q"), mode, span, 100, force, DriverOptions.NONE, notice -> {});
        ReadPlan.Facts facts = new ReadPlan.Facts(
                RabbitMqVersion.parse(version), facts(List.of(queue.split(" ")), version), "no API", 7, 0);

        if (Character.isUpperCase(expected.charAt(0))) {
            ReadPlan plan = ReadPlan.of(request, facts);
            assertThat(plan.way() + " " + plan.prefetch()).isEqualTo(expected);
        } else {
            assertThatThrownBy(() -> ReadPlan.of(request, facts))
                    .isInstanceOf(Failure.class)
                    .hasMessageContaining(expected);
        }
    }

    private static ApiInspector.QueueFacts facts(List<String> words, String version) {
        if (words.get(0).equals("unknown")) {
            return null;
        }
        FieldTable arguments = TypedText.table(
                        "--arg",
                        words.stream().filter(word -> word.startsWith("x-")).toList())
                .with("x-queue-type", FieldValue.of(words.get(0)));
        QueueDefinition queue = new QueueDefinition("q", true, false, words.contains("auto-delete"), arguments);
        return new ApiInspector.QueueFacts(
                queue, QueueSettings.candidates(queue, new Policies(List.of(), List.of()), version));
    }
}
