package mqsh.cli.driver.amqp;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.HeaderOptions;
import mqsh.cli.driver.HostOrder;
import mqsh.cli.driver.management.HttpEndpoint;
import mqsh.cli.driver.management.ManagementApi;

/** Where an AMQP broker's management API is: at {@code --api}, or else on the broker's hosts. */
record ApiLocator(AmqpEndpoint endpoint) {
    /** CloudAMQP and Amazon MQ serve the API on the standard HTTPS port, whether or not AMQP uses TLS. */
    private static final List<String> HOSTED_DOMAINS = List.of(".cloudamqp.com", ".amazonaws.com", ".on.aws");

    /** Whether the API's address is a guess that another broker on the same host may well answer to. */
    boolean isDoubtful() {
        return endpoint.target().api() == null
                && hosts().stream().anyMatch(host -> endpoint.port(host) != (endpoint.secure() ? 5671 : 5672));
    }

    ManagementApi api(HostOrder order) {
        BrokerUrl url = url();
        url = url.user() == null ? url.withLogin(endpoint.user(), endpoint.password()) : url;
        Map<String, String> headers = HeaderOptions.givenForHttp(endpoint.target());
        // With OAuth 2, an AMQP client gives its token as the password, and the API may refuse basic authentication.
        String password = url.password();
        if (password != null && password.startsWith("eyJ") && password.matches("[\\w-]+\\.[\\w-]+\\.[\\w-]+")) {
            headers.putIfAbsent("Authorization", "Bearer " + password);
        }
        return new ManagementApi(
                new HttpEndpoint(url, headers, endpoint.target(), endpoint.environment(), order), endpoint.vhost());
    }

    BrokerUrl url() {
        BrokerUrl given = endpoint.target().api();
        if (given != null) {
            return given;
        }
        boolean hosted = hosts().stream().allMatch(ApiLocator::isHosted);
        int port = hosted ? 443 : endpoint.secure() ? 15671 : 15672;
        return new BrokerUrl(
                hosted || endpoint.secure() ? "https" : "http",
                null,
                null,
                hosts().stream()
                        .map(host -> new BrokerUrl.Host(host.name(), port))
                        .toList(),
                "",
                Map.of());
    }

    private List<BrokerUrl.Host> hosts() {
        return endpoint.target().url().hosts();
    }

    /** A broker that someone runs on an EC2 machine has the usual port: only Amazon MQ's names have {@code .mq.}. */
    private static boolean isHosted(BrokerUrl.Host host) {
        String name = host.name().toLowerCase(Locale.ROOT);
        return HOSTED_DOMAINS.stream().anyMatch(name::endsWith)
                && (name.endsWith(".cloudamqp.com") || name.contains(".mq."));
    }
}
