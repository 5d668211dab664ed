package mqsh.bench;

import mqsh.bench.Row.Unit;

/** The memory of one resident process over 100,000 commands. */
final class ResidentBench {
    private static final String ROUNDS = """
            set -e
            for ((i = 0; i < $0; i++)); do
                mqsh send q $i
                mqsh receive q
                echo $i | mqsh send q
                mqsh receive q -o json
                ((i % 10)) && mqsh bind amq.topic q -k k || mqsh queue list
            done 2>&1 | cat >/dev/null
            exit "${PIPESTATUS[0]}"
            """;
    private static final int COMMANDS_IN_A_ROUND = 5;

    private ResidentBench() {}

    static void run(Lab lab) throws Exception {
        Installed mqsh = Installed.fromArchive(lab, Installed.variablesFor(lab.rabbitMq()));
        lab.run(mqsh.warm("queue create q"));
        long pid = mqsh.residentPid();
        int done = 0;
        for (int total : new int[] {lab.scaled(10_000), lab.scaled(50_000), lab.scaled(100_000)}) {
            lab.run(mqsh.program("bash", "-c", ROUNDS, Integer.toString((total - done) / COMMANDS_IN_A_ROUND)));
            done = total;
            if (mqsh.residentPid() != pid) {
                throw new IllegalStateException("The resident process was replaced");
            }
            Row.alone(
                            "The resident process after %,d commands".formatted(total),
                            Unit.MEGABYTES,
                            ResidentUnderTest.megabytes(pid),
                            "under 120 MB, and flat")
                    .print();
        }
    }
}
