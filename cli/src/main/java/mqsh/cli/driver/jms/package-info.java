/**
 * The driver for every JMS provider: pooled connections, transacted sends, consumers and browsers, and the mapping of
 * messages. What the JMS API leaves open is asked of a {@link mqsh.cli.driver.jms.Vendor}, and each of those has a package
 * below this one.
 */
@NullMarked
package mqsh.cli.driver.jms;

import org.jspecify.annotations.NullMarked;
