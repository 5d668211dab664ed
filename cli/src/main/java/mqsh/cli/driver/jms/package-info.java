/**
 * The driver for every JMS provider: pooled connections, transacted sends, sources, and the mapping of messages. What the
 * JMS API leaves open is asked of a {@link mqsh.cli.driver.jms.Vendor}'s three parts, which say how its client connects, how
 * its messages differ, and what is known of its queues. Each vendor has a package below this one.
 */
@NullMarked
package mqsh.cli.driver.jms;

import org.jspecify.annotations.NullMarked;
