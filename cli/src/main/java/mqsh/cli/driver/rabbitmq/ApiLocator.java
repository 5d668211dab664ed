package mqsh.cli.driver.rabbitmq;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.http.HeaderOptions;
import mqsh.cli.driver.http.HttpEndpoint;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.support.Environment;

/** Where RabbitMQ's management API is: at {@code --api}, or else on the broker's hosts. */
public record ApiLocator(
        Target target, Environment environment, boolean secure, String vhost, String user, String password) {
    /** CloudAMQP and Amazon MQ serve the API on the standard HTTPS port, whether or not AMQP uses TLS. */
    private static final List<String> HOSTED_DOMAINS = List.of(".cloudamqp.com", ".amazonaws.com", ".on.aws");

    public ManagementApi api(HostOrder order) {
        BrokerUrl url = url();
        url = url.user() == null ? url.withLogin(user, password) : url;
        Map<String, String> headers = HeaderOptions.givenForHttp(target);
        // With OAuth 2, an AMQP client gives its token as the password, and the API may refuse basic authentication.
        String token = url.password();
        if (token != null && token.startsWith("eyJ") && token.matches("[\\w-]+\\.[\\w-]+\\.[\\w-]+")) {
            headers.putIfAbsent("Authorization", "Bearer " + token);
        }
        return new ManagementApi(new HttpEndpoint(url, headers, target, environment, order), vhost);
    }

    public BrokerUrl url() {
        BrokerUrl given = target.api();
        if (given != null) {
            return given;
        }
        boolean hosted = hosts().stream().allMatch(ApiLocator::isHosted);
        int port = hosted ? 443 : secure ? 15671 : 15672;
        return new BrokerUrl(
                hosted || secure ? "https" : "http",
                null,
                null,
                hosts().stream()
                        .map(host -> new BrokerUrl.Host(host.name(), port))
                        .toList(),
                "",
                Map.of());
    }

    private List<BrokerUrl.Host> hosts() {
        return target.url().hosts();
    }

    /** A broker that someone runs on an EC2 machine has the usual port: only Amazon MQ's names have {@code .mq.}. */
    private static boolean isHosted(BrokerUrl.Host host) {
        String name = host.name().toLowerCase(Locale.ROOT);
        return HOSTED_DOMAINS.stream().anyMatch(name::endsWith)
                && (name.endsWith(".cloudamqp.com") || name.contains(".mq."));
    }
}
