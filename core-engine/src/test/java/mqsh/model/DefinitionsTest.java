package mqsh.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import mqsh.model.definitions.DefinitionsWriter;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Position;
import mqsh.model.definitions.Section;
import mqsh.model.entity.QueueDefinition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefinitionsTest {
    private static final String JSON = """
            {"rabbit_version": "3.6.1", "from_the_future": [1],
             "users": [{"name": "app", "password_hash": "abc", "tags": "monitoring,policymaker"}],
             "parameters": [{"component": "operator_policy", "name": "cap", "vhost": "/",
                             "value": {"pattern": ".", "definition": {"max-length": 5}}}],
             "exchanges": [{"name": "größe", "vhost": "/", "type": "x-plugin", "arguments": [], "note": "kept"}],
             "queues": [
               {"name": "null", "vhost": "/", "arguments": {"x-b": 1.5, "x-a": 5000000000, "x-c": "0x1F", "x-d": null}},
               {"name": "1.10", "vhost": "/"}],
             "bindings": [{"source": "größe", "vhost": "/", "destination": "1.10", "routing_key": "#"}]}
            """;
    private static final String WRITTEN = DefinitionsWriter.toJson(parse(JSON));

    @Test
    void keepsWhatItDoesNotKnowAndWhereEachEntryIs() {
        Definitions definitions = parse(JSON);

        assertThat(definitions.items(Section.QUEUES))
                .extracting(Item::position)
                .containsExactly(new Position(7, 4), new Position(8, 4));
        assertThat(definitions.items(Section.PARAMETERS)).isEmpty();
        assertThat(definitions.items(Section.OPERATOR_POLICIES)).hasSize(1);
        assertThat(WRITTEN).contains("from_the_future", "x-plugin", "\"note\": \"kept\"", "operator_policy");
    }

    @Test
    void writesInAStableOrderThatReadsBackFromBothFormats() {
        assertThat(WRITTEN).containsSubsequence("\"1.10\"", "\"null\"", "x-a", "x-b");
        assertThat(DefinitionsWriter.toJson(parse(WRITTEN))).isEqualTo(WRITTEN);
        assertThat(DefinitionsWriter.toJson(parse(DefinitionsWriter.toYaml(parse(JSON)))))
                .isEqualTo(WRITTEN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsFilesAsWindowsSavesThem(String charset) {
        for (String text : new String[] {JSON, DefinitionsWriter.toYaml(parse(JSON))}) {
            byte[] saved = ("\uFEFF" + text.replace("\n", "\r\n")).getBytes(Charset.forName(charset));

            assertThat(DefinitionsWriter.toJson(Definitions.parse(saved))).isEqualTo(WRITTEN);
        }
    }

    @Test
    void yamlMayUseAnchorsMergeKeysAndNamesThatLookLikeNumbers() {
        Definitions definitions = parse("""
                shared: &limits {x-max-length: 5}
                queues:
                  - name: 1.10
                    arguments:
                      <<: *limits
                      x-message-ttl: 10
                """).withDefaultVhost("shop");

        Item<QueueDefinition> queue = definitions.items(Section.QUEUES).get(0);
        assertThat(queue.vhost()).isEqualTo("shop");
        assertThat(queue.value().name()).isEqualTo("1.10");
        assertThat(queue.value().arguments().canonical()).hasToString("{x-max-length=5, x-message-ttl=10}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"queues": [~{"name": "a",}]}              | line 2, column 14: Unexpected character
            {"queues": [~ {"durable": true}]}          | line 2, column 2: in this queue, 'name' is missing
            {"queues": [], "queues": []}               | line 1, column 16: 'queues' appears twice
            {"queues": {"name": "a"}}                  | line 1, column 2: 'queues' must be a list
            {"queues": []} {}                          | line 1, column 16: more follows
            // a note~{}                                | line 1, column 1: Unexpected character ('/' (code 47)): maybe a (non-standard) comment?
            {"name": "a package"}                      | line 1, column 1: definitions are an object
            ~                                          | line 1, column 1: there are no definitions
            queues:~- name: a~ durable: true           | line 3, column 2:
            bindings:~- source: a~  routing_key: #     | line 3, column 15: 'routing_key' has no value
            queues: &loop [*loop]                      | nest deeper than 100
            """)
    void namesThePlaceOfAFault(String document, String message) {
        assertThatThrownBy(() -> parse(document.replace('~', '\n')))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining(message);
    }

    @Test
    void refusesEndlessNestingAndAliases() {
        StringBuilder aliases = new StringBuilder("a0: &a0 [1, 1]\n");
        for (int i = 1; i < 60; i++) {
            aliases.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }

        assertThatThrownBy(() -> parse(aliases.toString())).hasMessageContaining("aliases expand");
        assertThatThrownBy(() -> parse("{\"a\":" + "[".repeat(100_000))).hasMessageContaining("nesting depth");
        assertThatThrownBy(() -> parse("a:\n" + "- ".repeat(100_000))).hasMessageContaining("nest deeper");
    }

    private static Definitions parse(String text) {
        return Definitions.parse(text.getBytes(UTF_8));
    }
}
