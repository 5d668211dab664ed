package mqsh.cli.resident;

import java.io.IOException;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.ResidentRig;
import mqsh.junit.QueueProbe;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** A test class with a resident process, and an embedded broker that has a queue {@code q}. */
abstract class OnResident extends OnEmbedded {
    static ResidentRig rig;

    ProcessHandle process;
    QueueProbe queue;

    /** Exits with {@link ResidentRig#DECLINED} where it would start a JVM. */
    Cli resident;

    @BeforeAll
    static void makeRig() throws Exception {
        rig = new ResidentRig();
    }

    @AfterAll
    static void closeRig() throws IOException {
        rig.close();
    }

    @BeforeEach
    void start() throws Exception {
        process = rig.ensureRunning();
        resident = rig.insisting(mqsh);
        queue = broker.declareQueue("q");
    }
}
