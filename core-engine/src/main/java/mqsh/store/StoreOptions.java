package mqsh.store;

import java.nio.file.Path;

/**
 * Where and how the journal is kept.
 *
 * @param segmentBytes the size at which the next file is begun
 * @param cacheBytes how much of the messages is also kept in memory
 * @param salvage whether to read past damage instead of refusing to open
 */
public record StoreOptions(Path folder, int segmentBytes, long cacheBytes, boolean salvage) {
    public static StoreOptions in(Path folder) {
        long cacheBytes = Math.min(8 << 20, Runtime.getRuntime().maxMemory() / 8);
        return new StoreOptions(folder, 8 << 20, cacheBytes, false);
    }

    public StoreOptions salvaging() {
        return new StoreOptions(folder, segmentBytes, cacheBytes, true);
    }
}
