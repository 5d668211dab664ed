package mqsh.cli.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.SocketException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CannotConnectExceptionTest {
    /** Which of these the JDK reports depends on when the other end hangs up. */
    @ParameterizedTest
    @ValueSource(strings = {"Connection reset", "Connection reset by peer", "Broken pipe"})
    void aPortThatHangsUpMayBeForAnotherProtocol(String reason) {
        assertThat(new CannotConnectException("amqp://mq:1883", new IOException(new SocketException(reason))))
                .hasMessageContainingAll("amqp://mq:1883", reason, "for this protocol", "TLS");
    }
}
