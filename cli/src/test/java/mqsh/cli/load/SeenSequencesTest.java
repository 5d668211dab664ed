package mqsh.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SeenSequencesTest {
    @Test
    void itAgreesWithASetOnNumbersThatComeLateTwiceOrNever() {
        Random random = new Random(3);
        SeenSequences seen = new SeenSequences();
        Set<Long> expected = new HashSet<>();
        for (long next = 0; next < 50_000; next++) {
            long[] arrivals = {next > 30_000 && random.nextInt(100) == 0 ? 0 : next, random.nextLong(next + 9000)};
            for (long sequence : arrivals) {
                assertThat(seen.add(sequence)).as("%d", sequence).isEqualTo(expected.add(sequence));
            }
        }
    }
}
