package mqsh.cli.output;

import java.time.Duration;
import java.util.OptionalLong;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Words;

/** A bar with rate and time left. It shows on a terminal only, and only once the work has lasted a moment. */
public final class Progress implements AutoCloseable {
    private static final long REDRAW_NANOS = 200_000_000;
    private static final int BAR_WIDTH = 24;

    private final Notices notices;
    private final boolean visible;
    private final long startNanos = System.nanoTime();
    private long drawnNanos = startNanos + REDRAW_NANOS;

    /** @param wanted false where the terminal is showing the messages themselves */
    public Progress(Notices notices, boolean wanted) {
        this.notices = notices;
        this.visible = wanted && notices.showsStatus();
    }

    public void update(long done, Source source) {
        if (visible && System.nanoTime() - drawnNanos >= REDRAW_NANOS) {
            drawnNanos = System.nanoTime();
            notices.status(render(done, source.expected(), Duration.ofNanos(drawnNanos - startNanos)));
        }
    }

    static String render(long done, OptionalLong total, Duration elapsed) {
        long perSecond = done * 1000 / Math.max(1, elapsed.toMillis());
        if (total.isEmpty() || done == 0 || total.getAsLong() < done) {
            return Words.messages(done) + "  " + perSecond + "/s";
        }
        long all = total.getAsLong();
        int filled = (int) (BAR_WIDTH * done / all);
        long secondsLeft = (long) Math.ceil(elapsed.toMillis() / 1000.0 * (all - done) / done);
        return "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] " + done + "/" + all + "  " + perSecond
                + "/s  " + Durations.format(Duration.ofSeconds(Math.max(1, secondsLeft))) + " left";
    }

    @Override
    public void close() {
        notices.clearStatus();
    }
}
