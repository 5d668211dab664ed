package mqsh.testing;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import mqsh.model.FieldWriter;
import org.junit.jupiter.api.Test;

/** A parser that must take or cleanly refuse any input. The suite tries seeded mutations, and scripts/fuzz runs Jazzer. */
public interface FuzzTarget {
    /** Valid inputs to start from. */
    List<byte[]> seeds() throws Exception;

    /** Throws if the parser did anything else than take the input or refuse it cleanly. */
    void accept(byte[] input) throws Exception;

    default int rounds() {
        return 2000;
    }

    static List<byte[]> texts(String... seeds) {
        return Arrays.stream(seeds).map(Clients::utf8).toList();
    }

    @Test
    default void mutatedInputIsTakenOrCleanlyRefused() throws Exception {
        List<byte[]> seeds = seeds();
        Random random = new Random(1);
        for (int round = 0; round < rounds(); round++) {
            byte[] input = seeds.get(round % seeds.size());
            for (int changes = round < seeds.size() ? 0 : 1 + random.nextInt(3); changes > 0; changes--) {
                input = mutated(input, random);
            }
            try {
                accept(input);
            } catch (Exception | AssertionError e) {
                throw new AssertionError("On the input " + HexFormat.of().formatHex(input), e);
            }
        }
    }

    /** With one byte changed, or a few cut out, or a few copied in from elsewhere. */
    private static byte[] mutated(byte[] input, Random random) {
        if (input.length == 0) {
            return input;
        }
        int at = random.nextInt(input.length);
        int from = random.nextInt(input.length);
        int length = 1 + random.nextInt(12);
        FieldWriter out = new FieldWriter().bytes(input, 0, at);
        switch (random.nextInt(4)) {
            case 0 -> out.octet(random.nextInt(256)).bytes(input, at + 1, input.length);
            case 1 -> out.octet(input[from]).bytes(input, at + 1, input.length);
            case 2 -> out.bytes(input, Math.min(input.length, at + length), input.length);
            default ->
                out.bytes(input, from, Math.min(input.length, from + length)).bytes(input, at, input.length);
        }
        return out.toBytes();
    }
}
