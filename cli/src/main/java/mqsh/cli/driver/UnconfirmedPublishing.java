package mqsh.cli.driver;

/** The capability to send without asking for confirms, on a broker that could give them. Only {@code bench} uses it. */
public interface UnconfirmedPublishing extends Publishing {}
