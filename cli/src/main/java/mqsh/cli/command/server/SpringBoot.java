package mqsh.cli.command.server;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.support.Environment;

/** The variables that point an unchanged Spring Boot application at a broker. They win over its properties files. */
final class SpringBoot {
    private SpringBoot() {}

    /** @param ownVhosts the broker has virtual hosts besides {@code /}, so the application keeps its own setting */
    static Environment forRabbitMq(Environment environment, BrokerUrl url, boolean ownVhosts) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "HOST", url.host().name(),
                "PORT", String.valueOf(url.host().port()),
                "USERNAME", String.valueOf(url.user()),
                "PASSWORD", String.valueOf(url.password()),
                "SSL_ENABLED", "false"));
        if (!ownVhosts) {
            properties.put("VIRTUAL_HOST", "/");
        }
        // The second prefix is that of spring-rabbitmq-client, which speaks AMQP 1.0.
        Map<String, String> forAmqp1 = new HashMap<>(properties);
        forAmqp1.put("ADDRESS", url.host().toString());
        forAmqp1.remove("SSL_ENABLED");
        properties.put("ADDRESSES", url.host().toString());
        return with(with(environment, "SPRING_RABBITMQ_", properties), "SPRING_AMQP_RABBITMQ_", forAmqp1);
    }

    /** Spring Boot's prefix for the vendor is the URL's scheme. */
    static Environment forJms(Environment environment, BrokerUrl url) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "BROKER_URL", "tcp://" + url.host(),
                "USER", String.valueOf(url.user()),
                "PASSWORD", String.valueOf(url.password())));
        if (url.scheme().equals("artemis")) {
            properties.put("MODE", "native");
        }
        return with(environment, "SPRING_" + url.scheme().toUpperCase(Locale.ROOT) + "_", properties);
    }

    /** An inherited variable in another of Spring's spellings could win, and lead to a real broker. */
    private static Environment with(Environment environment, String prefix, Map<String, String> properties) {
        Map<String, String> variables = new HashMap<>(environment.variables());
        properties.forEach((name, value) -> {
            variables.keySet().removeIf(inherited -> letters(inherited).matches(letters(prefix + name) + "\\d*"));
            variables.put(prefix + name, value);
        });
        return new Environment(variables, environment.workingDirectory());
    }

    private static String letters(String name) {
        return name.replaceAll("[-_.]", "").toUpperCase(Locale.ROOT);
    }
}
