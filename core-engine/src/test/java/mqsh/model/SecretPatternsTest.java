package mqsh.model;

import static org.assertj.core.api.Assertions.assertThat;

import mqsh.model.account.SecretPatterns;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretPatternsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "password",
                "keyStorePassword",
                "passphrase",
                "pwd",
                "client_secret",
                "access_token",
                "api-key",
                "java.naming.security.credentials"
            })
    void whatOneKindOfOutputHidesAllDo(String name) {
        String url = "amqp://app:s3cret@mq/shop?" + name + "=s3c)ret&heartbeat=5";

        assertThat(SecretPatterns.hiddenInProse("cannot use '" + url + "'."))
                .isEqualTo("cannot use 'amqp://app@mq/shop?" + name + "=***&heartbeat=5'.");
        assertThat(SecretPatterns.removedFromUrl(url)).isEqualTo("amqp://app@mq/shop?" + name + "=&heartbeat=5");
        assertThat(SecretPatterns.isSecretField(name)).isTrue();
    }

    @Test
    void aShovelKeepsItsOtherFields() {
        assertThat(SecretPatterns.isSecretField("dest-exchange-key")).isFalse();
        assertThat(SecretPatterns.isSecretField("src-predeclared-passive")).isFalse();
    }
}
