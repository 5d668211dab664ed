package mqsh.cli.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Failure;
import mqsh.testing.FuzzTarget;

class UrlFuzzTest implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts(
                "amqp://app:s3cret@mq1:5672,[::1]:5673/%2F?heartbeat=5&a",
                "failover:(tcp://a:1,tcp://b:2)?password=s3cret", "local");
    }

    @Override
    public void accept(byte[] input) {
        try {
            BrokerUrl url = BrokerUrl.parse(new String(input, UTF_8));
            assertThat(url.toString()).isEqualTo(url.withLogin(url.user(), null).toString());
        } catch (Failure refusal) {
            assertThat(refusal).hasMessageStartingWith("malformed URL").hasMessageNotContaining("s3cret");
        }
    }
}
