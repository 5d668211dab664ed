package mqsh.cli.driver;

import java.util.function.Consumer;

/** A broker that can show what crosses the wire, for {@code --verbose}. */
public interface Tracing {
    /** Gives the reader a line for each frame, without secrets and on any thread, until the result is run. */
    Runnable trace(Consumer<String> reader);
}
