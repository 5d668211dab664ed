package mqsh.cli.command.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import mqsh.cli.driver.Delivery;
import mqsh.cli.format.MessageJson;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Notices;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** A filter that remembers the first messages that did not match, so that a failed {@code expect} can show them. */
final class MismatchSamples implements Predicate<Delivery> {
    private static final int SHOWN = 10;
    private static final int SHOWN_CHARACTERS = 1_000;

    private final @Nullable Predicate<Delivery> filter;
    private final List<String> first = new ArrayList<>();
    private long count;

    MismatchSamples(@Nullable Predicate<Delivery> filter) {
        this.filter = filter;
    }

    @Override
    public boolean test(Delivery delivery) {
        if (filter == null || filter.test(delivery)) {
            return true;
        }
        if (++count <= SHOWN) {
            String json = new String(MessageJson.write(delivery), UTF_8);
            first.add(json.length() <= SHOWN_CHARACTERS ? json : json.substring(0, SHOWN_CHARACTERS) + "...");
        }
        return false;
    }

    void show(Notices notices) {
        first.forEach(json -> notices.line("did not match: " + Escapes.line(json)));
    }

    String summary() {
        return count == 0
                ? ""
                : Words.messages(count) + " did not match"
                        + (count > SHOWN ? "; the first " + SHOWN + " are above" : "");
    }
}
