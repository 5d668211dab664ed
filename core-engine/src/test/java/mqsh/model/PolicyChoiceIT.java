package mqsh.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.model.policy.PolicyRules;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;
import mqsh.testing.ApiClient;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated policies and queues on each real broker: what it takes, which policy it chooses, and what a queue then does. */
class PolicyChoiceIT {
    private static final int ROUNDS = Integer.getInteger("rounds", 12);
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final List<String> PATTERNS =
            List.of("", "", "", "", ".*[[:digit:]]$", "(?P<n>a)", "(classic|quorum)", "(?!stream)", ".*{x}", "(?i)QUO");
    private static final List<String> TARGETS =
            List.of("all", "all", "queues", "queues", "exchanges", "classic_queues", "quorum_queues", "streams");

    private static final List<String> SHARED = settings("""
            message-ttl: 60000; message-ttl: 90000; expires: 700000; expires: 900000; max-length: 5; max-length: 50;
            max-length-bytes: 9000; overflow: reject-publish; overflow: drop-head; overflow: reject-publish-dlx""");
    private static final List<String> QUORUM = settings("""
            delivery-limit: 1; delivery-limit: 30; delivery-limit: -1; delivery-limit: 0; max-in-memory-length: 4;
            delayed-retry-min: 300; delayed-retry-max: 800; delayed-retry-type: all; delayed-retry-type: returned""");
    private static final List<String> OTHERS = settings("""
            ha-mode: all; queue-mode: lazy; max-age: 1D; queue-version: 2; target-group-size: 3; initial-cluster-size: 1;
            queue-leader-locator: balanced; queue-master-locator: client-local; consumer-timeout: 600000;
            dead-letter-exchange: dead; dead-letter-strategy: at-least-once; stream-max-segment-size-bytes: 5000""");

    /** For each queue, the policies that it was given and, if it is a quorum queue, its state machine's settings. */
    private static final String ERLANG = """
            Text = fun(V) -> iolist_to_binary(io_lib:format("~w", [V])) end,
            Config = fun(Q) -> case amqqueue:get_type(Q) of
                rabbit_quorum_queue ->
                    {ok, {_, #{config := C}}, _} = ra:local_query(amqqueue:get_pid(Q), {rabbit_fifo, overview, []}),
                    maps:map(fun(_, V) -> Text(V) end, C);
                _ -> #{} end end,
            io:put_chars(rabbit_json:encode(maps:from_list([{element(4, amqqueue:get_name(Q)),
                #{definition => case rabbit_policy:effective_definition(Q) of undefined -> #{}; D -> maps:from_list(D) end,
                  config => Config(Q)}} || Q <- rabbit_amqqueue:list(<<"%s">>)]))).""";

    private final Random random = new Random(Long.getLong("seed", 13));
    private final List<Policy> policies = new ArrayList<>();
    private final List<Policy> operatorPolicies = new ArrayList<>();
    private final List<QueueDefinition> queues = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"4.3", "4.0", "3.10"})
    void mqshComesToTheBrokersChoice(String series) throws IOException, InterruptedException {
        RabbitMq node = RabbitMq.node(series);
        String vhost = node.api().createVhost();
        try {
            for (int round = 0; round < ROUNDS; round++) {
                putPolicies(node.api(), vhost, "r" + round + "-", RabbitMqVersion.parse(series));
                declareQueues(node.api(), vhost, "r" + round + "-");
            }
            compare(JSON.readTree(node.ctl("eval", ERLANG.formatted(vhost))), series);
        } finally {
            node.api().deleteVhost(vhost);
        }
    }

    private void compare(JsonNode actual, String series) throws IOException {
        Policies ours = new Policies(policies, operatorPolicies);
        int certain = 0;
        for (QueueDefinition queue : queues) {
            JsonNode theirs = actual.path(queue.name());
            List<FieldTable> possible = ours.possibleDefinitions(queue, RabbitMqVersion.parse(series));
            assertThat(possible)
                    .as("%s", queue)
                    .contains(table(theirs.path("definition").toString()));
            if (possible.size() == 1) {
                certain++;
                assertThat(ours.on(RabbitMqVersion.parse(series)).effectiveDefinition(queue))
                        .isEqualTo(possible.get(0));
            }
            if (queue.isQuorum()) {
                JsonNode config = theirs.path("config");
                assertThat(QueueSettings.candidates(queue, ours, series))
                        .as("%s under %s", queue, theirs.path("definition"))
                        .anySatisfy(settings -> assertSame(settings, config, series));
            }
        }
        assertThat(certain).as("queues whose policy is beyond doubt").isGreaterThan(queues.size() * 2 / 3);
    }

    private static void assertSame(QueueSettings settings, JsonNode config, String series) {
        long limit = number(config, "delivery_limit");
        assertThat(settings.deliveryLimit()).isEqualTo(Math.max(0, limit));
        assertThat(settings.messageTtlMillis()).isEqualTo(number(config, "msg_ttl"));
        assertThat(settings.expiresMillis()).isEqualTo(number(config, "expires"));
        assertThat(settings.maxLength()).isEqualTo(number(config, "max_length"));
        assertThat(settings.maxLengthBytes()).isEqualTo(number(config, "max_bytes"));
        assertThat(String.valueOf(settings.deadLetterExchange() != null))
                .isEqualTo(config.path("dead_lettering_enabled").asText());
        if (series.equals("4.3")) {
            assertThat(lowerCase(settings.overflow()))
                    .isEqualTo(config.path("overflow_strategy").asText());
            String retry = "{%s,%d,%d}"
                    .formatted(
                            lowerCase(settings.delayedRetry()),
                            settings.delayedRetryMinMillis(),
                            settings.delayedRetryMaxMillis());
            assertThat(retry.replace("{disabled,0,0}", "disabled"))
                    .isEqualTo(config.path("delayed_retry").asText());
        }
    }

    private void putPolicies(ApiClient api, String vhost, String prefix, RabbitMqVersion version) throws IOException {
        for (int i = 0; i < 8; i++) {
            boolean operator = i < 2;
            Policy policy = new Policy(
                    prefix + i,
                    "^" + prefix + any(PATTERNS),
                    any(TARGETS),
                    random.nextInt(8),
                    some("", 1 + random.nextInt(3), List.of(SHARED, SHARED, QUORUM, OTHERS)));
            String path = (operator ? "operator-policies/" : "policies/") + vhost + "/" + policy.name();
            ApiClient.Reply reply = api.request("PUT", path, json(policy.toTable()));
            assertThat(PolicyRules.refusalsOf(policy, operator).stream().noneMatch(refusal -> refusal.holdsOn(version)))
                    .as("whether %s is valid as %s: %s", policy, path, reply)
                    .isEqualTo(reply.status() == 201);
            if (reply.status() == 201) {
                (operator ? operatorPolicies : policies).add(policy);
            }
        }
    }

    private void declareQueues(ApiClient api, String vhost, String prefix) throws IOException {
        for (String name : List.of("classic", "a1", "quorum", "quorum{x}2", "stream")) {
            String type = name.startsWith("quorum") ? "quorum" : name.equals("stream") ? name : "classic";
            FieldTable arguments = some(
                    "x-",
                    type.equals("stream") ? 0 : random.nextInt(4),
                    type.equals("quorum") ? List.of(SHARED, QUORUM, QUORUM) : List.of(SHARED));
            QueueDefinition queue =
                    QueueDefinition.durable(prefix + name, arguments.with("x-queue-type", FieldValue.of(type)));
            api.call("PUT", "queues/" + vhost + "/" + ApiClient.segment(queue.name()), json(queue.toTable()));
            queues.add(queue);
        }
    }

    private FieldTable some(String prefix, int count, List<List<String>> kinds) {
        FieldTable.Builder table = FieldTable.builder();
        for (int i = 0; i < count; i++) {
            String[] setting = any(any(kinds)).split(": ", 2);
            table.put(
                    prefix + setting[0],
                    setting[1].matches("-?\\d+")
                            ? FieldValue.of(Long.parseLong(setting[1]))
                            : FieldValue.of(setting[1]));
        }
        return table.build();
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> settings(String text) {
        return List.of(text.split(";\\s+"));
    }

    private static long number(JsonNode config, String name) {
        String value = config.path(name).asText();
        return value.equals("undefined") ? QueueSettings.UNLIMITED : Long.parseLong(value);
    }

    private static String lowerCase(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    private static FieldTable table(String json) throws IOException {
        try (var parser = JSON.createParser(json)) {
            parser.nextToken();
            return ((FieldTable) FieldJson.read(parser)).canonical();
        }
    }

    private static String json(FieldTable table) throws IOException {
        StringWriter text = new StringWriter();
        try (var out = JSON.createGenerator(text)) {
            FieldJson.write(out, table);
        }
        return text.toString();
    }
}
