package mqsh.cli.driver.url;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.testing.FuzzTarget;

class PastedUrlFuzzTest implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts(
                "pyamqp://app:s3cret@a//;amqp://b//?ssl_options={'ca_certs': 'x'}",
                "(tcp://a:1?sslEnabled=true,tcp://b:2?sslEnabled=true)?ha=true;user=u;password=s3cret",
                "failover://(nio://a:1,tcp://b:2?soTimeout=1)?jms.password=s3cret",
                "ignite://a:47500..47509");
    }

    /** Anything but a URL or a plain refusal, is a fault. */
    @Override
    public void accept(byte[] input) {
        try {
            assertThat(FailoverUrl.members(PastedUrl.parse(new String(input, UTF_8))))
                    .isNotEmpty();
        } catch (Failure refusal) {
            assertThat(refusal).isInstanceOf(UsageException.class);
            assertThat(refusal).hasMessageNotContaining("s3cret");
        }
    }
}
