/**
 * What the drivers' publishers share: the window of unconfirmed messages, and the checks that a message arrives
 * whole. It knows no protocol.
 */
@NullMarked
package mqsh.cli.driver.publishing;

import org.jspecify.annotations.NullMarked;
