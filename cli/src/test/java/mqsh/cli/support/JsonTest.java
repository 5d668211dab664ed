package mqsh.cli.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading and writing without Jackson's mapper give what the mapper gives. */
class JsonTest {
    private static void assertWrittenAlike(Object value) throws IOException {
        assertThat(Json.write(value, false)).isEqualTo(Json.mapper().writeValueAsString(value));
        assertThat(Json.write(value, true))
                .isEqualTo(Json.mapper().writer(Json.indenting()).writeValueAsString(value));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "\"é \\u0000 \\ud83d\\ude00\"",
                "[1, -0, 2147483648, 9223372036854775808, 0.1, -0.0, 1e400, true, false, null]",
                "{\"a\": {}, \"b\": [], \"\": [[{\"c\": null}]], \"a\": 2}"
            })
    void treesAreTheSame(String text) throws IOException {
        JsonNode tree = Json.read(text);

        assertThat(tree).isEqualTo(Json.mapper().readTree(text));
        assertWrittenAlike(tree);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{", "[1,", "{\"a\"", "{\"a\":", "[}", "1 2", "{} x", "<html>"})
    void malformedTextIsRefused(String text) {
        assertThatIOException().isThrownBy(() -> Json.read(text));
    }

    @Test
    void deepNestingIsRefusedBeforeTheStackOverflows() {
        assertThatIOException().isThrownBy(() -> Json.read("[".repeat(100_000)));
    }

    @Test
    void aTablesTreeIsTheMappers() throws IOException {
        FieldTable table = FieldTable.builder()
                .put("long", 1)
                .put("float", new FieldValue.Floating(FieldType.FLOAT, 0.1f))
                .put("double", new FieldValue.Floating(FieldType.DOUBLE, 0.1))
                .put("decimal", new FieldValue.Decimal(new BigDecimal("1.50")))
                .put("bytes", new FieldValue.Binary(FieldType.BYTES, new byte[] {1}))
                .put("void", FieldValue.None.VOID)
                .build();
        try (TokenBuffer tokens = new TokenBuffer(null, false)) {
            FieldJson.write(tokens, table);
            JsonNode expected = Json.mapper().readTree(tokens.asParser());

            assertThat(Json.tree(table)).isEqualTo(expected).hasToString(expected.toString());
        }
    }

    record Row(String name, List<Integer> counts) {}

    @Test
    void otherValuesAreWrittenAsByTheMapper() throws IOException {
        assertWrittenAlike(Arrays.asList(
                null,
                1L,
                2.5f,
                Map.of(3, Set.of("x")),
                new Row("q", List.of(1)),
                Json.object().put("bytes", new byte[] {1, 2})));
    }
}
