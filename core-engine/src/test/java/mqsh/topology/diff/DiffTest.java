package mqsh.topology.diff;

import static mqsh.topology.Yaml.definitions;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mqsh.model.definitions.DefinitionsWriter;
import mqsh.topology.SecretRemoval;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
    private static final String SHOP = """
            exchanges: [{name: front, type: fanout}, {name: events, type: topic}, {name: rest, type: fanout}]
            queues: [{name: billing, arguments: {x-dead-letter-exchange: rest}}, {name: audit}, {name: lost}]
            bindings:
              - {source: front, destination: events, destination_type: exchange}
              - {source: events, destination: billing, routing_key: order.*}
              - {source: events, destination: audit, routing_key: order.eu}
              - {source: rest, destination: lost}
              - {source: amq.headers, destination: audit, arguments: {format: pdf}}
            """;
    private static final String SECRETS = """
            users: [{name: app, password: s3cret, tags: 'b,a'}]
            parameters: [{component: shovel, name: s, value: {src-uri: ['amqp://app:s3cret@a/?password=s3cret'], token: s3cret}}]
            """;

    @Test
    void orderDefaultsAndWhatABrokerMakesItselfAreNoDifference() {
        assertThat(changes("""
                queues: [{name: a, arguments: {x-max-length: 1, x-expires: 2}}, {name: b}]
                policies: [{name: p, pattern: a, definition: {expires: 1}}]
                """, """
                global_parameters: [{name: cluster_name, value: other}]
                exchanges: [{name: amq.topic, type: topic}]
                policies: [{name: p, vhost: /, pattern: a, apply-to: all, priority: 0, definition: {expires: 1}}]
                queues:
                  - {name: b, durable: true, auto_delete: false, type: classic, arguments: {x-queue-type: classic}}
                  - {name: a, arguments: {x-expires: 2, x-max-length: 1}}
                  - {name: mine, exclusive: true}
                bindings: [{source: '', destination: a, routing_key: a}, {source: amq.topic, destination: mine}]
                """)).isEmpty();
    }

    @Test
    void namesEachEntryAndField() {
        assertThat(changes(
                        "queues: [{name: a, arguments: {x-max-length: 1}}, {name: b}]",
                        "queues: [{name: a, arguments: {x-max-length: '1'}}, {name: c}]"))
                .containsExactly(
                        "CHANGE queue 'a' [arguments.x-max-length: 1 -> '1']",
                        "ADD queue 'c' []",
                        "REMOVE queue 'b' []");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            order.*       | order.us      | 'order.eu', 'order.x' no longer reach 'billing' from exchange 'events'; 'order.eu', 'order.x' no longer reach 'billing' from exchange 'front'
            format: pdf   | format: png   | {format=pdf} no longer reaches 'audit' from exchange 'amq.headers'; {format=png} now reaches 'audit' from exchange 'amq.headers'
            exchange: rest | exchange: nil | dead letters of 'billing' no longer reach 'lost'
            type: topic   | type: topic, arguments: {alternate-exchange: rest} | 'x' now reaches 'lost' from exchange 'events'; 'x' now reaches 'lost' from exchange 'front'
            {name: audit} | {name: audit, durable: false} |
            """)
    void saysWhatAnEditDoesToRouting(String old, String edited, String impact) {
        assertThat(RoutingImpact.between(definitions(SHOP), definitions(SHOP.replace(old, edited)))
                        .impacts())
                .extracting(Impact::sentence)
                .containsExactly(impact == null ? new String[0] : impact.split("; "));
    }

    @Test
    void aSecretIsComparedOnlyIfItIsGivenAndIsNeverShown() {
        String open = DefinitionsWriter.toJson(SecretRemoval.without(definitions(SECRETS)));

        assertThat(open).doesNotContain("s3cret").contains("amqp://app@a/");
        assertThat(changes(SECRETS, open)).isEmpty();
        assertThat(changes(SECRETS, SECRETS.replace("b,a", "a,b"))).isEmpty();
        assertThat(changes(SECRETS, SECRETS.replace("s3cret", "other")))
                .containsExactly("CHANGE user 'app' [password]", "CHANGE parameter 'shovel' 's' [a password]");
        assertThat(changes(SECRETS, SECRETS.replace("@a/", "@b/")))
                .singleElement()
                .asString()
                .contains("app@b")
                .doesNotContain("s3cret");
    }

    private static List<String> changes(String before, String after) {
        return Diff.between(definitions(before), definitions(after)).stream()
                .map(change -> change.kind() + " " + change.subject() + " " + change.differences())
                .toList();
    }
}
