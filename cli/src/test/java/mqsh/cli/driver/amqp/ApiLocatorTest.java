package mqsh.cli.driver.amqp;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.support.Environment;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only the address is worked out: nothing is connected to. */
class ApiLocatorTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            amqp://mq.example/shop,                          http://mq.example:15672
            amqps://mq.example,                              https://mq.example:15671
            amqps://u:p@example.rmq.cloudamqp.com/u,         https://example.rmq.cloudamqp.com:443
            amqp://u:p@Example.lmq.CloudAMQP.com/u,          https://Example.lmq.CloudAMQP.com:443
            amqps://b-0.mq.eu-west-1.amazonaws.com:5671,     https://b-0.mq.eu-west-1.amazonaws.com:443
            amqps://b-0.mq.eu-west-1.on.aws,                 https://b-0.mq.eu-west-1.on.aws:443
            amqp://example.eu-west-1.compute.amazonaws.com,  http://example.eu-west-1.compute.amazonaws.com:15672
            amqp://cloudamqp.com.example,                    http://cloudamqp.com.example:15672
            """)
    void theApiIsWhereItsHostServesIt(String broker, String api) {
        AmqpEndpoint endpoint =
                AmqpEndpoint.of(Target.of(BrokerUrl.parse(broker), null), new Environment(Map.of(), Path.of(".")));

        assertThat(endpoint.api().url()).hasToString(api);
    }
}
