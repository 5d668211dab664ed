/**
 * Converts JMS messages to mqsh's messages and back, without loss. It makes no call to a broker.
 */
@NullMarked
package mqsh.cli.driver.jms.mapping;

import org.jspecify.annotations.NullMarked;
