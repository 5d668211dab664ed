package mqsh.cli.driver;

/** The capability to watch traffic without changing where it goes. */
public interface Tapping {
    /**
     * Starts watching.
     *
     * @param request its destination is an exchange, whose key is a topic pattern that narrows what is shown
     * @param trace use the broker's own tracing, which also shows what is unroutable
     */
    Source tap(ReadRequest request, boolean trace);
}
