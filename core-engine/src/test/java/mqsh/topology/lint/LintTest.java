package mqsh.topology.lint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import mqsh.model.version.RabbitMqVersion;
import mqsh.topology.Yaml;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LintTest {
    /** Sound by itself. Each case adds to one list, where the mark is. */
    private static final String BASE = """
            vhosts: [{name: /}]
            users: [{name: app}]
            permissions: [@permissions]
            policies: [@policies]
            exchanges: [{name: t, type: topic}, {name: d, type: direct}, {name: h, type: headers}, @exchanges]
            queues: [{name: q}, @queues]
            bindings: [{source: t, destination: q, routing_key: a.*}, {source: d, destination: q, routing_key: k},
                       {source: h, destination: q, arguments: {a: 1}}, @bindings]
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            bindings    | {source: '', destination: q, routing_key: q}                                 |
            bindings    | {source: amq.rabbitmq.log, destination: q, routing_key: '#'}                 |
            bindings    | {source: nope, destination: q}                                               | missing-source
            bindings    | {source: t, destination: nope}                                               | missing-destination
            bindings    | {source: t, destination: q, destination_type: exchange}                      | missing-destination
            bindings    | {source: '', destination: q, routing_key: other}                             | invalid-binding
            bindings    | {source: h, destination: q, arguments: {x-match: most}}                      | invalid-binding
            bindings    | {source: h, destination: q, arguments: {x-match: any}}                       | never-matches
            bindings    | {source: h, destination: q, arguments: {x-match: any, x-a: 1}}               | never-matches
            bindings    | {source: h, destination: q, arguments: {x-match: any-with-x, x-a: 1}}        |
            bindings    | {source: h, destination: q, arguments: {a: 2, x-a: 1}}                       | ignored-setting
            bindings    | {source: t, destination: q, arguments: {x-match: all}}                       | ignored-setting
            bindings    | {source: amq.fanout, destination: q, routing_key: a.*}                       | ignored-setting
            bindings    | {source: d, destination: q, routing_key: a.*}                                | literal-wildcard
            bindings    | {source: t, destination: q, routing_key: a*}                                 | literal-wildcard
            bindings    | {source: t, destination: q, routing_key: '#.a.#.b.#'}                        | refused-by-4
            bindings    | {source: d, destination: q, routing_key: k, arguments: {}}                   | duplicate
            queues      | {name: q, arguments: {x-queue-type: classic}}                                | duplicate
            queues      | {name: q, arguments: {x-max-length: 1}}                                      | conflicting-duplicate
            queues      | {name: n}                                                                    | unfed-queue
            queues      | {name: n, vhost: other}                                                      | missing-vhost unfed-queue
            queues      | {name: amq.mine}                                                             | invalid-name unfed-queue
            queues      | {name: n, durable: false}                                                    | refused-by-4 unfed-queue
            queues      | {name: n, type: quorum}                                                      | ignored-setting unfed-queue
            queues      | {name: n, arguments: {message-ttl: 1}}                                       | ignored-setting unfed-queue
            queues      | {name: n, arguments: {x-message-ttl: '1'}}                                   | invalid-argument unfed-queue
            queues      | {name: n, auto_delete: true, arguments: {x-queue-type: quorum}}              | invalid-argument unfed-queue
            queues      | {name: n, arguments: {x-dead-letter-exchange: nope}}                         | missing-dead-letter-exchange unfed-queue
            queues      | {name: n, arguments: {x-dead-letter-exchange: amq.topic}}                    | unbound-dead-letter-exchange unfed-queue
            queues      | {name: n, arguments: {x-dead-letter-exchange: d, x-dead-letter-routing-key: z}} | unbound-dead-letter-exchange unfed-queue
            queues      | {name: n, arguments: {x-dead-letter-exchange: h, x-dead-letter-routing-key: z}} | unfed-queue
            queues      | {name: n, arguments: {x-dead-letter-exchange: ''}}                           | dead-letter-loop
            queues      | {name: n, arguments: {x-dead-letter-exchange: '', x-message-ttl: 5}}         | expiry-loop
            exchanges   | {name: n}                                                                    | unbound-exchange
            exchanges   | {name: n, type: x-random}                                                    | unknown-exchange-type
            exchanges   | {name: n, type: Topic}                                                       | invalid-argument
            exchanges   | {name: n, type: x-delayed-message}                                           | invalid-argument
            exchanges   | {name: n, arguments: {alternate-exchange: t}}                                |
            exchanges   | {name: n, arguments: {alternate-exchange: nope}}                             | missing-alternate-exchange
            exchanges   | {name: n, arguments: {alternate-exchange: amq.fanout}}                       | unbound-alternate-exchange
            policies    | {name: p, pattern: ^t, definition: {alternate-exchange: nope}}               | missing-alternate-exchange
            policies    | {name: p, pattern: q, definition: {dead-letter-exchange: nope}}              | missing-dead-letter-exchange
            policies    | {name: p, pattern: q, definition: {dead-letter-exchange: t}}                 | unrouted-dead-letters dead-letter-loop
            policies    | {name: p, pattern: (, definition: {max-length: 1}}                           | invalid-policy
            policies    | {name: p, pattern: q, definition: {x-max-length: 1}}                         | invalid-policy
            policies    | {name: p, pattern: q, definition: {ha-mode: all}}                            | refused-by-4
            policies    | {name: p, pattern: q, definition: {expires: 1}}, {name: r, pattern: q, definition: {expires: 2}} | policy-tie
            permissions | {user: nobody, configure: '', write: '', read: ''}                           | missing-user
            permissions | {user: app, configure: '*', write: '', read: ''}                             | invalid-permission
            """)
    void findsThisAndNothingElse(String section, String entry, String rules) {
        List<Finding> findings = lint(BASE.replace("@" + section, entry).replaceAll("@\\w+", ""));

        assertThat(findings)
                .extracting(finding -> finding.rule().label())
                .containsExactlyInAnyOrder(rules == null ? new String[0] : rules.split(" "));
        assertThat(findings)
                .allMatch(finding ->
                        finding.position().isKnown() && !finding.fix().isEmpty());
    }

    @Test
    void retryLoopsThroughOneDelayQueueAreOnePieceOfAdvice() {
        List<Finding> findings = lint("""
                queues:
                  - {name: a, arguments: {x-dead-letter-exchange: amq.fanout}}
                  - {name: b, arguments: {x-dead-letter-exchange: amq.fanout}}
                  - {name: wait, arguments: {x-dead-letter-exchange: amq.direct, x-message-ttl: 5}}
                bindings:
                  - {source: amq.direct, destination: a, routing_key: a}
                  - {source: amq.direct, destination: b, routing_key: b}
                  - {source: amq.fanout, destination: wait}
                """);

        assertThat(findings).singleElement().satisfies(finding -> {
            assertThat(finding.rule()).isEqualTo(Rule.RETRY_LOOP);
            assertThat(finding.position().line()).isEqualTo(4);
            assertThat(finding.problem()).contains("through 'a', 'b'");
        });
    }

    @Test
    void deadLetteringToTheFeedingExchangeIsNoLoopIfTheKeyLeadsElsewhere() {
        assertThat(lint("""
                queues:
                  - {name: work, arguments: {x-dead-letter-exchange: amq.topic, x-dead-letter-routing-key: dead}}
                  - {name: dead}
                bindings:
                  - {source: amq.topic, destination: work, routing_key: work.#}
                  - {source: amq.topic, destination: dead, routing_key: dead}
                """)).isEmpty();
    }

    @Test
    void aVirtualHostsDefaultTypeDecidesWhichArgumentsAQueueTakes() {
        assertThat(lint("""
                vhosts: [{name: /, metadata: {default_queue_type: quorum}}]
                queues: [{name: q, arguments: {x-delivery-limit: 3}}]
                bindings: [{source: amq.fanout, destination: q}]
                """)).isEmpty();
    }

    @Test
    void aPolicyCanGiveABuiltInExchangeAMissingAlternate() {
        assertThat(lint("""
                policies: [{name: p, pattern: ., definition: {alternate-exchange: nope}}]
                queues: [{name: q}]
                bindings: [{source: amq.topic, destination: q}]
                """)).extracting(Finding::subject).containsExactly("policy 'p'");
    }

    private static List<Finding> lint(String yaml) {
        return Lint.check(Yaml.definitions(yaml), RabbitMqVersion.CURRENT, (typed, known) -> Optional.empty());
    }
}
