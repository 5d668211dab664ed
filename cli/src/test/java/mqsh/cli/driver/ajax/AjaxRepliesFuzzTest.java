package mqsh.cli.driver.ajax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.cli.error.Failure;
import mqsh.testing.FuzzTarget;

class AjaxRepliesFuzzTest implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts("<ajax-response>\n<response id='7' destination='queue://q' >a</response>b</response>\n"
                + "<response id='7' encoding='base64'>AAEC</response></ajax-response>");
    }

    @Override
    public void accept(byte[] input) {
        try {
            AjaxReplies.bodies(new String(input, UTF_8), "7", "queue://q");
        } catch (Failure refusal) {
            assertThat(refusal).hasMessageContaining("<ajax-response>");
        }
    }
}
