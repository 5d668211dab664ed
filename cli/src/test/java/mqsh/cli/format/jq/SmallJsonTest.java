package mqsh.cli.format.jq;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SmallJsonTest {
    private static final byte[] SAMPLE =
            "{\"a\": [1, -0, 10.50, -7, 12345678901234567890123], \"é€😀\":{\"b\":null,\"b\":true},\r\n\t\"\":[false,{},[ ],\"x y\"]}"
                    .getBytes(UTF_8);
    private static final byte[] STRAYS = "{}[]\",:\\ .-+0123eEtn\0\n\u007f\u00c3\u00ed\u00ff".getBytes(ISO_8859_1);

    /** A longer text goes to Jackson. */
    private static JsonNode byJackson(byte[] text) {
        byte[] padded = Arrays.copyOf(text, text.length + 3000);
        Arrays.fill(padded, text.length, padded.length, (byte) ' ');
        return JsonValues.read(padded);
    }

    @Test
    void whateverItReadsJacksonReadsAlike() {
        assertThat(SmallJson.read(SAMPLE)).isNotNull();
        Random random = new Random(1);
        int read = 0;
        for (int round = 0; round < 30_000; round++) {
            int from = round % 3 == 0 ? random.nextInt(SAMPLE.length) : 0;
            byte[] text = Arrays.copyOfRange(
                    SAMPLE, from, from == 0 ? SAMPLE.length : Math.min(SAMPLE.length, from + 1 + random.nextInt(8)));
            for (int changes = random.nextInt(3); changes > 0; changes--) {
                text[random.nextInt(text.length)] = STRAYS[random.nextInt(STRAYS.length)];
            }
            JsonNode value = SmallJson.read(text);
            if (value != null) {
                read++;
                JsonNode expected = byJackson(text);
                assertThat(value)
                        .as(new String(text, UTF_8))
                        .isEqualTo(expected)
                        .hasToString(String.valueOf(expected));
            }
        }
        assertThat(read).isGreaterThan(5_000);
    }
}
