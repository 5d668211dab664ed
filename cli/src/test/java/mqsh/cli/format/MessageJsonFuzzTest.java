package mqsh.cli.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.testing.FuzzTarget;

/** Whatever is read can be written, and read back the same. */
class MessageJsonFuzzTest implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts("""
                {"queue":"q","exchange":"x","routing_key":"k","received_at":"2030-01-01T00:00:00Z",\
                "properties":{"priority":1,"timestamp":5,"type":"t"},"headers":{"a":[1,2.5e3,null],"b":{"c":"AA=="},"d":1.25},\
                "header_types":{"b":{"c":"bytes"},"d":"decimal"},"body":"\\u00e9"}""", """
                {"properties_base64":"IAAAAAAEAf9iAQ==","body_base64":"/w=="}""");
    }

    @Override
    public void accept(byte[] input) {
        Delivery read;
        try {
            read = MessageJson.read(input, 1);
        } catch (Failure refusal) {
            assertThat(refusal).isInstanceOf(UsageException.class);
            return;
        }
        Delivery again = MessageJson.read(MessageJson.write(read), 1);
        assertThat(again.message().body()).isEqualTo(read.message().body());
        assertThat(again.message().properties()).isEqualTo(read.message().properties());
    }
}
