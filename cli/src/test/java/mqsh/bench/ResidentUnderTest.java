package mqsh.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A process's resident memory, as Linux reports it; 0 once the process has ended. */
final class ResidentUnderTest {
    private ResidentUnderTest() {}

    static double peakMegabytes(long pid) {
        return read(pid, "VmHWM:");
    }

    /** So that the next peak is not that of earlier work. */
    static void forgetPeak(long pid) throws IOException {
        Files.writeString(Path.of("/proc/" + pid + "/clear_refs"), "5");
    }

    static double megabytes(long pid) {
        return read(pid, "VmRSS:");
    }

    private static double read(long pid, String field) {
        try {
            return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
                    .filter(line -> line.startsWith(field))
                    .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6)
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }
}
