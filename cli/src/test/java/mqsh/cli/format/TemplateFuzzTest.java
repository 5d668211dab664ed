package mqsh.cli.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.testing.FuzzTarget;

class TemplateFuzzTest implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts(
                "{\"a\":{{seq}}}{{int -5 1e3}} {{decimal 0.5 9}}{{pick a b}}{{hex 8}}{{braces}}{{uuid}}",
                "{{decimal 0 1e99999999}}");
    }

    @Override
    public void accept(byte[] input) {
        try {
            Template.compile(new String(input, UTF_8), null).render(1, null);
        } catch (Failure refusal) {
            assertThat(refusal).isInstanceOf(UsageException.class);
        }
    }
}
