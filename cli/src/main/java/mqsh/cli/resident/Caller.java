package mqsh.cli.resident;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import mqsh.cli.local.ResidentFolder;
import mqsh.cli.support.Environment;

/** A launcher's process, as {@code /proc} shows it. */
record Caller(Path proc) {
    private static final List<String> PLACES = List.of("ns/mnt", "ns/net", "ns/user", "root");
    private static final List<String> RIGHTS =
            List.of("Uid:", "Gid:", "Groups:", "CapEff:", "Seccomp", "Max file size");

    static Caller of(long pid) {
        return new Caller(Path.of("/proc/" + pid));
    }

    /**
     * The process's namespaces, user and limits. Two processes with equal values see the same files and networks, and
     * have the same rights.
     */
    List<String> privileges() throws IOException {
        List<String> facts = new ArrayList<>();
        for (String place : PLACES) {
            facts.add(Files.readSymbolicLink(proc.resolve(place)).toString());
        }
        String status = new String(read("status"), ISO_8859_1) + new String(read("limits"), ISO_8859_1);
        for (String right : RIGHTS) {
            for (int at = status.indexOf("\n" + right); at >= 0; at = status.indexOf("\n" + right, at + 1)) {
                facts.add(status.substring(at, status.indexOf('\n', at + 1)));
            }
        }
        return facts;
    }

    /** The arguments for mqsh, which follow bash and the script's path on the command line. */
    List<String> lastArguments(int count) throws IOException {
        List<String> words = strings("cmdline");
        Declined.unless(count >= 0 && count < words.size(), "its command line is cut short");
        return words.subList(words.size() - count, words.size());
    }

    Environment environment() throws IOException {
        Map<String, String> variables = new HashMap<>();
        for (String entry : strings("environ")) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                variables.put(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        Declined.unless(!variables.containsKey("BASH_ENV"), "a start-up file may have changed its variables");
        for (String name : ResidentFolder.PROCESS_VARIABLES) {
            Declined.unless(Objects.equals(variables.get(name), System.getenv(name)), name);
        }
        Path folder = Files.readSymbolicLink(proc.resolve("cwd"));
        Declined.unless(Files.isSameFile(folder, proc.resolve("cwd")), "its folder has no name");
        return new Environment(variables, folder);
    }

    Descriptor descriptor(int number) throws IOException {
        return Descriptor.of(proc.resolve("fd/" + number), new String(read("fdinfo/" + number), ISO_8859_1));
    }

    private List<String> strings(String file) throws IOException {
        byte[] bytes = read(file);
        List<String> strings = new ArrayList<>();
        for (int start = 0, end = 0; end < bytes.length; end++) {
            if (bytes[end] == 0) {
                strings.add(new String(bytes, start, end - start, UTF_8));
                start = end + 1;
            }
        }
        return strings;
    }

    private byte[] read(String file) throws IOException {
        try (InputStream in = new FileInputStream(proc.resolve(file).toFile())) {
            return in.readNBytes(Integer.MAX_VALUE);
        }
    }
}
