package mqsh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Manual;
import mqsh.cli.testing.OnRabbitMq;
import org.junit.jupiter.api.Test;

/** The manual's migration from a classic queue to a quorum queue, as it is written, on the real RabbitMQ. */
class RecipeIT extends OnRabbitMq {
    private static final Pattern MIGRATION = Pattern.compile("(?s)```console\n([^`]*x-queue-type=quorum[^`]*)```");

    @Test
    void theNewQueueHasEveryArgumentRouteAndMessageOfTheOld() throws IOException {
        Cli mqsh = mqsh();
        mqsh.ok(
                "topology",
                "apply",
                Manual.ROOT.resolve("scripts/examples/orders.yaml").toString());
        mqsh.ok("bind", "shop", "billing", "-k", "order.#");
        mqsh.ok("send", "-e", "shop", "-k", "order.placed", "{{seq}}", "--template", "-n", "3");
        ObjectNode arguments = (ObjectNode) arguments("billing");
        Matcher recipe = MIGRATION.matcher(Files.readString(Manual.ROOT.resolve("docs/recipes.md")));
        assertThat(recipe.find()).isTrue();

        recipe.group(1)
                .replace("\\\n", " ")
                .lines()
                .filter(line -> line.startsWith("$ mqsh "))
                .forEach(line -> mqsh.ok(Manual.words(line).stream().skip(2).toArray(String[]::new)));

        assertThat(arguments).hasSizeGreaterThan(2);
        assertThat(arguments("billing")).isEqualTo(arguments.put("x-queue-type", "quorum"));
        mqsh.ok("send", "-e", "shop", "-k", "order.placed", "4");
        mqsh.ok("send", "-e", "shop", "-k", "order.eu.placed", "5");
        assertThat(mqsh.ok("receive", "billing", "--all").lines()).containsExactly("1", "2", "3", "4", "5");
    }

    private JsonNode arguments(String queue) {
        return api.call("GET", "queues/" + vhost + "/" + queue, null).path("arguments");
    }
}
