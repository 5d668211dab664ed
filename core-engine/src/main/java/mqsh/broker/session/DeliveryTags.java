package mqsh.broker.session;

import java.util.ArrayList;
import java.util.List;
import mqsh.broker.error.ReplyCode;
import mqsh.store.Entry;
import org.jspecify.annotations.Nullable;

/** A session's unsettled deliveries, in the order of their tags. Finished ones are removed from the list in bulk. */
final class DeliveryTags {
    private static final int SWEPT_FROM = 64;

    private List<UnsettledDelivery> byTag = new ArrayList<>();

    /** The client has settled every delivery before this index. */
    private int firstOpen;

    private int open;
    private int finished;

    int openCount() {
        return open;
    }

    /** Valid until the next change. Some may be finished. */
    List<UnsettledDelivery> all() {
        return byTag;
    }

    void add(UnsettledDelivery delivery) {
        byTag.add(delivery);
        open++;
    }

    /**
     * Marks the delivery as settled by the client, and returns it. With {@code multiple}, also every earlier one; tag 0
     * then means all.
     */
    List<UnsettledDelivery> take(long tag, boolean multiple) {
        boolean all = multiple && tag == 0;
        int last = all ? byTag.size() - 1 : indexOf(tag);
        if (!all && (last < 0 || byTag.get(last).taken)) {
            throw ReplyCode.PRECONDITION_FAILED.because("unknown delivery tag " + Long.toUnsignedString(tag));
        }
        List<UnsettledDelivery> taken = new ArrayList<>(1);
        for (int i = multiple ? firstOpen : last; i <= last; i++) {
            UnsettledDelivery delivery = byTag.get(i);
            if (!delivery.taken) {
                delivery.taken = true;
                taken.add(delivery);
            }
        }
        firstOpen = multiple || last == firstOpen ? last + 1 : firstOpen;
        open -= taken.size();
        return taken;
    }

    /** The delivery's entry, or null once it has been requeued, acknowledged or rejected. */
    @Nullable
    Entry entry(long tag) {
        int index = indexOf(tag);
        return index < 0 ? null : byTag.get(index).entry;
    }

    /** Marks the deliveries as unsettled again, for a rollback. */
    void reopen(List<UnsettledDelivery> deliveries) {
        for (UnsettledDelivery delivery : deliveries) {
            delivery.taken = false;
            firstOpen = Math.min(firstOpen, indexOf(delivery.tag));
        }
        open += deliveries.size();
    }

    void finish(List<UnsettledDelivery> deliveries) {
        for (int i = 0; i < deliveries.size(); i++) {
            deliveries.get(i).finished = true;
        }
        finished += deliveries.size();
        if (finished > byTag.size() / 2 && (finished >= SWEPT_FROM || finished == byTag.size())) {
            List<UnsettledDelivery> kept = new ArrayList<>(byTag.size() - finished);
            for (UnsettledDelivery delivery : byTag) {
                if (!delivery.finished) {
                    kept.add(delivery);
                }
            }
            byTag = kept;
            firstOpen = 0;
            finished = 0;
        }
    }

    private int indexOf(long tag) {
        if (firstOpen < byTag.size() && byTag.get(firstOpen).tag == tag) {
            return firstOpen;
        }
        for (int low = 0, high = byTag.size() - 1; low <= high; ) {
            int middle = (low + high) >>> 1;
            long found = byTag.get(middle).tag;
            if (found == tag) {
                return middle;
            } else if (found < tag) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -1;
    }
}
