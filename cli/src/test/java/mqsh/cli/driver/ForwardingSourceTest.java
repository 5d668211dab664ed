package mqsh.cli.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ForwardingSourceTest {
    /** A method that it left to the interface's default would hide, for example, a queue's delivery limit. */
    @Test
    void forwardsEveryMethod() {
        assertThat(ForwardingSource.class.getDeclaredMethods())
                .extracting(Method::getName)
                .containsAll(Stream.of(Source.class.getDeclaredMethods())
                        .filter(method -> !method.isSynthetic())
                        .map(Method::getName)
                        .toList());
    }
}
