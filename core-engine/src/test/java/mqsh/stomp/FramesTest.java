package mqsh.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.NotEmpty;
import org.junit.jupiter.api.Test;

class FramesTest {
    private static List<Frame> decode(StompVersion version, byte[] bytes, int pieceBytes) {
        FrameDecoder decoder = new FrameDecoder(10_000, 0);
        decoder.agree(version, 1000);
        List<Frame> frames = new ArrayList<>();
        for (int at = 0; at < bytes.length; at += pieceBytes) {
            decoder.append(ByteBuffer.wrap(bytes, at, Math.min(pieceBytes, bytes.length - at)));
            for (Frame frame; (frame = decoder.next()) != null; ) {
                frames.add(frame);
            }
        }
        return frames;
    }

    private static Frame decode(StompVersion version, String text) {
        return decode(version, text.getBytes(UTF_8), 1).get(0);
    }

    private static String encode(StompVersion version, Frame frame) {
        FieldWriter out = new FieldWriter();
        FrameEncoder.write(out, version, frame);
        return new String(out.toBytes(), UTF_8);
    }

    @Property(seed = "7", tries = 300)
    void anyFrameSurvivesAnySplit(
            @ForAll @NotEmpty @Chars({'a', ':', '\\', '\n', '\r', ' ', '€', 'c'}) String name,
            @ForAll @Chars({'a', ':', '\\', '\n', '\r', ' ', '€', 'n'}) String value,
            @ForAll byte[] body,
            @ForAll @IntRange(min = 1, max = 50) int pieceBytes) {
        Frame frame = new Frame(Command.SEND, Map.of(name, value, "content-length", "" + body.length), body);
        FieldWriter out = new FieldWriter();
        FrameEncoder.write(out, StompVersion.V1_2, frame);
        FrameEncoder.write(out.octet('\r').octet('\n').octet('\n'), StompVersion.V1_2, frame);

        assertThat(decode(StompVersion.V1_2, out.toBytes(), pieceBytes))
                .hasSize(2)
                .allSatisfy(decoded -> {
                    assertThat(decoded.headers()).isEqualTo(frame.headers());
                    assertThat(decoded.body()).isEqualTo(body);
                });
    }

    @Test
    void linesMayEndInCrLfAndTheFirstOfARepeatedHeaderCounts() {
        Frame frame = decode(StompVersion.V1_2, "SEND\r\na:1\r\na:2\r\nurl:http://x\r\n\r\nbody\r\n\0");
        assertThat(frame.headers()).isEqualTo(Map.of("a", "1", "url", "http://x"));
        assertThat(frame.body()).asString().isEqualTo("body\r\n");
    }

    @Test
    void connectAndVersionOneAreNotEscaped() {
        assertThat(encode(StompVersion.V1_2, Frame.of(Command.CONNECT, "passcode", "p:a\\tb")))
                .isEqualTo("CONNECT\npasscode:p:a\\tb\n\n\0");
        assertThat(decode(StompVersion.V1_2, "CONNECT\npasscode:p:a\\tb\n\n\0").header("passcode"))
                .isEqualTo("p:a\\tb");
        assertThat(decode(StompVersion.V1_0, "SEND\npath:C:\\new\n\n\0").header("path"))
                .isEqualTo("C:\\new");
    }

    @Test
    void noValueCanEndItsHeaderOrItsFrame() {
        for (StompVersion version : StompVersion.values()) {
            String encoded = encode(version, Frame.of(Command.MESSAGE, "a", "x\nforged:1\n\n\0"));
            assertThat(decode(version, encoded).headers()).containsOnlyKeys("a");
        }
    }

    @Test
    void whatIsPastALimitIsRefusedBeforeItHasAllArrived() {
        Map.of(
                        "SEND\ncontent-length:1001\n\n",
                        "at most 1000 bytes",
                        "SEND\n\n" + "x".repeat(1001),
                        "at most 1000 bytes",
                        "SEND\n" + "a:b\n".repeat(2600),
                        "at most 10000 bytes",
                        "GET / HTTP/1.1",
                        "not a STOMP command")
                .forEach((text, reason) -> assertThatThrownBy(() -> decode(StompVersion.V1_2, text))
                        .isInstanceOf(InvalidValueException.class)
                        .hasMessageContaining(reason));
    }
}
