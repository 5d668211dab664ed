package mqsh.cli.load;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * The sequence numbers that have arrived from one publisher. Memory grows with the gaps, and not with the length of the
 * run.
 */
final class SeenSequences {
    private static final int PAGE = 1 << 12;

    private final Map<Long, Page> partial = new HashMap<>();

    /** A page that is not in {@code partial} is full if its number is below this, and empty otherwise. */
    private long pagesOpened;

    private Page current = new Page(-1);

    private static final class Page {
        final long number;
        final BitSet seen = new BitSet(PAGE);
        int count;

        Page(long number) {
            this.number = number;
        }
    }

    /** Whether the number is new. */
    synchronized boolean add(long sequence) {
        long number = sequence / PAGE;
        if (current.number != number) {
            for (; pagesOpened <= number; pagesOpened++) {
                partial.put(pagesOpened, new Page(pagesOpened));
            }
            Page page = partial.get(number);
            if (page == null) {
                return false;
            }
            current = page;
        }
        int bit = (int) (sequence % PAGE);
        if (current.seen.get(bit)) {
            return false;
        }
        current.seen.set(bit);
        if (++current.count == PAGE) {
            partial.remove(number);
        }
        return true;
    }
}
