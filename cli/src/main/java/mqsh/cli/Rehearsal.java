package mqsh.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import mqsh.cli.output.Console;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Environment;

/**
 * Runs the common commands once, so that the launcher can list the classes they load and archive them. It talks only to
 * a broker inside this process.
 */
public final class Rehearsal {
    private static final String SCRIPT = """
            queue create q --arg x-max-length=100
            exchange create e --type topic
            bind e q -k '#'
            send q 1 --count 5 -H n:int=1 --create --ttl 1m
            send -e e -k k '{"n": {{seq}}}' --template -o json
            peek q --where '.json != null' -o text
            receive q
            receive q -o json
            dump q
            receive q --all
            queue list
            bindings -o json
            local status
            send --help
            """;

    private Rehearsal() {}

    /** Its argument is an empty folder to work in. */
    public static void main(String[] arguments) {
        Main.tuneLibraries();
        Environment environment = new Environment(
                Map.of("MQSH_HOME", arguments[0], "MQSH_URL", "mem:"),
                Environment.ofProcess().workingDirectory());
        Console real = Console.ofProcess();
        Cancellation stopped = new Cancellation();
        stopped.cancel();
        Console script = new Console(
                new ByteArrayInputStream(SCRIPT.getBytes(UTF_8)), real.out(), real.err(), false, false, false, true);
        int status = Main.run(List.of("run", "-"), script, environment, new Cancellation());
        Main.run(
                List.of("serve", "--amqp-port", "0", "--http-port", "0", "--data", arguments[0] + "/data"),
                real,
                environment,
                stopped);
        System.exit(status);
    }
}
