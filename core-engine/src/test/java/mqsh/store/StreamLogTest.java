package mqsh.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import mqsh.model.Message;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamLogTest {
    private static final long NO_SEGMENTS = Long.MAX_VALUE;

    @TempDir
    Path folder;

    private final List<String> notices = new ArrayList<>();
    private MessageStore store;

    /** A stream, and a list that does the same. */
    private final class Modelled {
        final long id = store.nextId();
        final List<String> bodies = new ArrayList<>();
        StreamLog log = store.openStream(id);
        StreamCursor follower = log.cursorAt(0);

        void append(String body, long segmentBytes) {
            log.append(Message.ofText("x", "k", body), bodies.size(), 2L * bodies.size(), segmentBytes);
            bodies.add(body);
        }

        long first() {
            return bodies.size() - log.messages();
        }

        void follow(int count) {
            long expected = Math.max(follower.offset(), first());
            for (int i = 0; i < count && expected < bodies.size(); i++, expected++) {
                assertThat(follower.hasNext()).isTrue();
                assertThat(follower.offset()).isEqualTo(expected);
                assertThat(follower.next().text()).isEqualTo(bodies.get((int) expected));
            }
        }

        void check(Random random) {
            assertThat(log.nextOffset()).isEqualTo(bodies.size());
            assertThat(read(log.cursorAt(0))).isEqualTo(bodies.subList((int) first(), bodies.size()));
            int from = random.nextInt(bodies.size() + 1);
            List<String> rest = bodies.subList((int) Math.max(from, first()), bodies.size());
            assertThat(read(log.cursorAt(from))).isEqualTo(rest);
            assertThat(read(log.cursorAtTime(from, true))).isEqualTo(rest);
            assertThat(read(log.cursorAtTime(2L * from, false))).isEqualTo(rest);
        }
    }

    @AfterEach
    void close() {
        store.close(false);
        assertThat(notices).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void randomWorkAgreesWithAList(boolean journal) {
        Random random = new Random(3);
        store = journal ? open() : MessageStore.inMemory();
        List<Modelled> streams = List.of(new Modelled(), new Modelled(), new Modelled());
        for (int step = 1; step <= 9000; step++) {
            int which = random.nextInt(streams.size());
            Modelled stream = streams.get(which);
            int size = random.nextInt(100) == 0 ? random.nextInt(200_000) : random.nextInt(300);
            stream.append(step + "x".repeat(size), which == 0 ? NO_SEGMENTS : 20_000);
            while (which > 0 && stream.log.segments() > 5) {
                stream.log.dropOldestSegment();
            }
            if (which == 2 && random.nextInt(300) == 0) {
                stream.log.clear();
            }
            if (random.nextInt(3) == 0) {
                store.flush();
                stream.follow(random.nextInt(8));
            }
            if (step % 1500 == 0) {
                streams.get(2).log.clear();
                if (journal) {
                    reopen(streams);
                }
                streams.forEach(each -> each.check(random));
            }
        }
        assertThat(streams.get(0).first()).isZero();
        assertThat(folder.resolve("000000000001.journal")).as("compacted away").doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void messagesThatComeOneByOneTakeAlmostNoMemory(boolean journal) {
        store = journal ? open(8 << 20) : MessageStore.inMemory();
        Modelled stream = new Modelled();
        for (int i = 0; i < 20_000; i++) {
            stream.append(i + "x".repeat(500), NO_SEGMENTS);
            store.flush();
        }
        assertThat(store.memoryBytes()).isLessThan(stream.log.bytes() / 300);
        stream.check(new Random(1));
        stream.log.delete();
        assertThat(store.memoryBytes()).isZero();
    }

    @Test
    void aMessageIsNotSafeBeforeTheSyncThatFollowsIt() {
        store = open();
        Modelled stream = new Modelled();
        stream.append("a", NO_SEGMENTS);
        long first = store.syncPoint();
        stream.append("b", NO_SEGMENTS);
        assertThat(store.syncPoint()).isGreaterThan(first);
        assertThat(store.synced()).isLessThan(first);

        // Deleting what was never written must not leave a publisher waiting.
        long second = store.syncPoint();
        stream.log.delete();
        await().pollInSameThread().until(() -> {
            store.flush();
            return store.synced() >= second;
        });
    }

    private void reopen(List<Modelled> streams) {
        List<Long> counts =
                streams.stream().map(stream -> stream.log.messages()).toList();
        store.close(false);
        store = open();
        for (Modelled stream : streams) {
            stream.log = store.openStream(stream.id);
            stream.follower = stream.log.cursorAt(stream.follower.offset());
        }
        assertThat(streams).map(stream -> stream.log.messages()).isEqualTo(counts);
    }

    private MessageStore open() {
        return open(256 << 10);
    }

    private MessageStore open(int segmentBytes) {
        MessageStore opened =
                MessageStore.open(new StoreOptions(folder, segmentBytes, 0, false), () -> {}, notices::add);
        opened.restore();
        return opened;
    }

    private static List<String> read(StreamCursor cursor) {
        List<String> bodies = new ArrayList<>();
        while (cursor.hasNext()) {
            bodies.add(cursor.next().text());
        }
        return bodies;
    }
}
