package mqsh.cli.driver;

import java.util.function.Consumer;

/** A broker that can show what crosses the wire, for {@code --verbose}. */
public interface Tracing {
    /** Passes a line for each frame to the reader, without secrets and on any thread. Run the result to stop. */
    Runnable trace(Consumer<String> reader);
}
