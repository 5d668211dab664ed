package mqsh.store;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessageStoreTest {
    private static final int SEGMENT_BYTES = 4096;
    private static final long QUEUE = 1;

    @TempDir
    Path folder;

    private final List<String> notices = new ArrayList<>();
    private MessageStore store;
    private RestoredState restored;

    @Test
    void randomWorkSurvivesCompactionAndReopening() throws IOException {
        Random random = new Random(7);
        Map<Long, Map<String, Integer>> expected = new HashMap<>();
        List<Entry> live = new ArrayList<>();
        open();
        StoredDefinition definition = store.define(store.nextId(), FieldTable.EMPTY.with("n", FieldValue.of(0)), null);
        for (int step = 1; step <= 6000; step++) {
            if (live.size() < 20 || random.nextInt(100) < 10) {
                String body = "%06d".formatted(step) + "x".repeat(random.nextInt(200));
                long[] queues = random.longs(1, 30)
                        .distinct()
                        .limit(1 + random.nextInt(12))
                        .toArray();
                live.addAll(add(body, true, queues));
                Arrays.stream(queues).forEach(queue -> bodies(expected, queue).put(body, 0));
            } else if (random.nextInt(10) == 0) {
                Entry entry = live.get(random.nextInt(live.size()));
                store.delivered(entry);
                bodies(expected, entry.queueId()).merge(body(entry), 1, Integer::sum);
            } else {
                Entry entry = live.remove(random.nextInt(live.size()));
                bodies(expected, entry.queueId()).remove(body(entry));
                store.settle(entry);
            }
            store.flush();
            if (step % 500 == 0) {
                definition = store.define(definition.id(), FieldTable.EMPTY.with("n", FieldValue.of(step)), definition);
                reopen(false);
                assertThat(restored.definitions())
                        .extracting(StoredDefinition::table)
                        .containsExactly(definition.table());
                definition = restored.definitions().get(0);
                live.clear();
                restored.entriesByQueue().values().forEach(live::addAll);
                expected.forEach(
                        (queue, bodies) -> assertThat(restored.entriesByQueue().getOrDefault(queue, List.of()))
                                .map(entry -> Map.entry(body(entry), entry.deliveries()))
                                .containsExactlyElementsOf(bodies.entrySet()));
            }
        }
        store.close(false);
        assertThat(segments().get(0).getFileName().toString())
                .as("compaction ran")
                .isGreaterThan("000000000010");
        assertThat(notices).isEmpty();
    }

    @Test
    void diskUseFollowsTheLiveDataBehindOneOldMessage() throws IOException {
        open();
        add("old", true, QUEUE);
        for (int i = 0; i < 1000; i++) {
            store.settle(add("x".repeat(200), true, QUEUE).get(0));
            store.flush();
        }
        assertThat(store.memoryBytes()).isLessThan(1000);
        reopen(false);

        assertThat(bodies()).containsExactly("old");
        assertThat(segments()).hasSizeLessThan(4);
        store.close(false);
    }

    @Test
    void transientMessagesComeBackOnlyFromASuspension() {
        open();
        add("kept", true, QUEUE);
        store.save(add("passing", false, QUEUE).get(0));
        reopen(true);
        assertThat(bodies()).containsExactly("kept", "passing");

        reopen(false);
        assertThat(bodies()).containsExactly("kept");

        reopen(true);
        assertThat(bodies()).containsExactly("kept");
        store.close(false);
    }

    @Test
    void aTailTornAtAnyByteKeepsEveryWholeRecord() throws IOException {
        fill(3);
        Path file = segments().get(0);
        byte[] whole = Files.readAllBytes(file);
        int previous = 0;
        for (int length = 0; length <= whole.length; length++) {
            Files.write(file, Arrays.copyOf(whole, length));
            open();
            List<String> found = bodies();
            assertThat(found).isEqualTo(numbered(found.size())).hasSizeBetween(previous, previous + 1);
            previous = found.size();
            add("after", true, QUEUE);
            reopen(false);
            assertThat(bodies()).hasSize(found.size() + 1).endsWith("after");
            store.close(false);
        }
        assertThat(previous).isEqualTo(3);
        assertThat(notices).isNotEmpty().allMatch(notice -> notice.contains("unfinished write"));
    }

    @Test
    void zerosAfterAPowerCutAreCutOffAndKept() throws IOException {
        fill(3);
        Files.write(segments().get(0), new byte[1000], APPEND);
        open();

        assertThat(bodies()).isEqualTo(numbered(3));
        assertThat(folder.resolve("torn-tail")).hasSize(1000);
        store.close(false);
    }

    @Test
    void aChangedByteIsReportedAndTheFileIsLeftAlone() throws IOException {
        fill(3);
        Path file = segments().get(0);
        byte[] whole = Files.readAllBytes(file);
        int closingRecord = RecordFraming.HEADER_BYTES + 1;
        for (int at = 0; at < whole.length - closingRecord; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 0x10;
            Files.write(file, damaged);

            assertThatThrownBy(this::open)
                    .as("byte %d", at)
                    .hasMessageContaining(file.getFileName().toString());
            assertThat(file).hasBinaryContent(damaged);
        }
    }

    @Test
    void aMissingOrShortenedOlderFileIsDamage() throws IOException {
        fill(200);
        for (Path file : segments().subList(0, 2)) {
            byte[] whole = Files.readAllBytes(file);
            Files.delete(file);
            assertThatThrownBy(this::open).hasMessageContaining(file.getFileName() + " is missing");
            Files.write(file, Arrays.copyOf(whole, whole.length - 1));
            assertThatThrownBy(this::open).hasMessageContaining("fail their checksum");
            Files.write(file, whole);
        }
    }

    @Test
    void salvagingKeepsAllButTheDamagedRecordAndACopyOfTheFile() throws IOException {
        fill(200);
        Path file = segments().get(1);
        byte[] damaged = Files.readAllBytes(file);
        damaged[2000] ^= 1;
        Files.write(file, damaged);

        open(options().salvaging());
        reopen(false);

        assertThat(bodies()).hasSize(199).isSubsetOf(numbered(200));
        assertThat(folder.resolve(file.getFileName() + ".damaged")).hasBinaryContent(damaged);
        store.close(false);
    }

    @Test
    void damageWhileRunningIsNeverDelivered() throws IOException {
        fill(1);
        open();
        byte[] bytes = Files.readAllBytes(segments().get(0));
        bytes[60] ^= 1;
        Files.write(segments().get(0), bytes);

        assertThatThrownBy(this::bodies).isInstanceOf(StoreException.class).hasMessageContaining("damaged");
        store.close(false);
    }

    @Test
    void aFolderHasOneBrokerAtATime() {
        open();
        MessageStore first = store;
        assertThatThrownBy(this::open).hasMessageContaining("another broker is using");
        first.close(false);
        fill(1);
    }

    private void fill(int count) {
        open();
        for (String body : numbered(count)) {
            add(body, true, QUEUE);
            store.flush();
        }
        store.close(false);
    }

    private static List<String> numbered(int count) {
        return IntStream.range(0, count).mapToObj(i -> "message " + i).toList();
    }

    private StoreOptions options() {
        return new StoreOptions(folder, SEGMENT_BYTES, 2000, false);
    }

    private void open() {
        open(options());
    }

    private void open(StoreOptions options) {
        store = MessageStore.open(options, () -> {}, notices::add);
        restored = store.restore();
    }

    private void reopen(boolean suspend) {
        store.close(suspend);
        open();
    }

    private List<Entry> add(String body, boolean durable, long... queues) {
        StoredMessage message = store.prepare(Envelope.of(Message.ofText("x", "k", body)), false);
        List<Entry> entries = Arrays.stream(queues)
                .mapToObj(queue -> message.addEntry(queue, Entry.NEVER, 0, durable))
                .toList();
        store.commit(message);
        return entries;
    }

    private String body(Entry entry) {
        return store.load(entry).message().text();
    }

    private List<String> bodies() {
        return restored.entriesByQueue().getOrDefault(QUEUE, List.of()).stream()
                .map(this::body)
                .toList();
    }

    private static Map<String, Integer> bodies(Map<Long, Map<String, Integer>> expected, long queue) {
        return expected.computeIfAbsent(queue, unused -> new TreeMap<>());
    }

    private List<Path> segments() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".journal"))
                    .sorted()
                    .toList();
        }
    }
}
