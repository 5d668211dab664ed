package mqsh.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.testing.FuzzTarget;

/** The input is a journal file. Its checksums are put right first, or no change would get past them. */
class JournalFuzzTest implements FuzzTarget {
    private static final String FILE = "000000000001.journal";

    @Override
    public int rounds() {
        return 150;
    }

    @Override
    public List<byte[]> seeds() throws IOException {
        Path folder = Files.createTempDirectory("journal");
        try {
            MessageStore store = open(StoreOptions.in(folder));
            store.restore();
            store.define(store.nextId(), FieldTable.builder().put("name", "q").build(), null);
            store.undefine(store.define(store.nextId(), FieldTable.EMPTY, null));
            StoredMessage message = store.prepare(new Envelope(Message.ofText("x", "k", "body"), List.of("cc")), false);
            Entry kept = message.addEntry(1, Entry.NEVER, 0, true);
            Entry gone = message.addEntry(2, 5, 1, true);
            store.commit(message);
            store.delivered(kept);
            store.failed(kept);
            store.settle(gone);
            store.close(true);
            return List.of(Files.readAllBytes(folder.resolve(FILE)));
        } finally {
            delete(folder);
        }
    }

    @Override
    public void accept(byte[] input) throws IOException {
        Path folder = Files.createTempDirectory("journal");
        try {
            Files.write(folder.resolve(FILE), sealed(input.clone()));
            MessageStore store = open(StoreOptions.in(folder));
            try {
                store.restore().entriesByQueue().values().forEach(entries -> entries.forEach(store::load));
            } finally {
                store.close(false);
            }
        } catch (StoreException refusal) {
            assertThat(refusal).hasMessageMatching("(?s).*(is damaged|format version).*");
        } finally {
            delete(folder);
        }
    }

    private static MessageStore open(StoreOptions options) {
        return MessageStore.open(options, () -> {}, notice -> {});
    }

    private static byte[] sealed(byte[] file) {
        for (int start = RecordFraming.FILE_HEADER_BYTES; start + RecordFraming.HEADER_BYTES < file.length; ) {
            int room = file.length - start - RecordFraming.HEADER_BYTES;
            int end = start
                    + RecordFraming.HEADER_BYTES
                    + Math.min(room, Math.max(0, ByteBuffer.wrap(file).getInt(start)));
            new RecordFraming().seal(file, start, end, 1, start);
            start = end;
        }
        return file;
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }
}
