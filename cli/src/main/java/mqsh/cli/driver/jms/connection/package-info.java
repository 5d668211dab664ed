/**
 * Opens, pools and lends JMS connections, and turns a client's exceptions into mqsh's errors. Each connection has a thread of its own
 * for the client's calls, so that a command can give up on a call that blocks.
 */
@NullMarked
package mqsh.cli.driver.jms.connection;

import org.jspecify.annotations.NullMarked;
