/**
 * What the drivers share for talking to a broker: sockets, the order of hosts, time-outs, and threads for calls that
 * block. It knows no protocol.
 */
@NullMarked
package mqsh.cli.driver.net;

import org.jspecify.annotations.NullMarked;
