package mqsh.cli.command.topology;

import static mqsh.cli.testing.ScriptedHttp.answer;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.ScriptedHttp;
import mqsh.testing.ApiClient;
import org.junit.jupiter.api.Test;

/** The embedded broker behind a gateway that adds mirroring to each policy, as Amazon MQ's clusters do. */
class AmazonMqTest extends OnEmbedded {
    private static final String OWN = "AWS-DEFAULT-POLICY-CLUSTER-MULTI-AZ";

    @Test
    void whatAmazonMqAddsIsNoDifference() throws IOException {
        ApiClient api =
                new ApiClient(broker.apiUrl().replaceFirst("//.*@", "//").replaceFirst("/$", ""), "guest", "guest");
        Files.writeString(home.resolve("t.yaml"), "policies: [{name: cap, pattern: ^q, definition: {max-length: 5}}]");
        try (ScriptedHttp amazon =
                new ScriptedHttp(request -> answer(mirrored(request).forwardTo(api)))) {
            Cli cli = mqsh.with("MQSH_API", amazon.url());

            cli.ok("topology", "apply", "t.yaml");
            // Anywhere else, mirroring that the file lacks is a difference.
            cli.run("topology", "diff", "t.yaml").assertFailed(1, "1 difference");

            cli.ok("policy", "set", OWN, ".*", "max-length=8000000");
            cli.ok("topology", "diff", "t.yaml");
            cli.ok("topology", "apply", "t.yaml", "--prune");
            assertThat(cli.ok("policy", "list").out()).contains(OWN, "ha-mode");

            Files.writeString(
                    home.resolve("t.yaml"), "policies: [{name: cap, pattern: ^q, definition: {max-length: 6}}]");
            cli.run("topology", "diff", "t.yaml").assertFailed(1, "1 difference");
        }
    }

    private static ScriptedHttp.Request mirrored(ScriptedHttp.Request request) {
        return new ScriptedHttp.Request(
                request.method(),
                request.path(),
                request.headers(),
                request.body()
                        .replace(
                                "\"definition\":{",
                                "\"definition\":{\"ha-mode\":\"all\",\"ha-sync-mode\":\"automatic\","));
    }
}
