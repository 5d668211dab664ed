package mqsh.cli.load;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** The numbers that have arrived from one publisher. Memory follows the gaps, and not the length of the run. */
final class SeenSequences {
    private static final int PAGE = 1 << 12;

    private final Map<Long, Page> partial = new HashMap<>();

    /** Below this, a page that is not listed is full; from here on, it is empty. */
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
