/**
 * Reads with the JMS API alone, for the providers whose client mqsh is not compiled against: IBM MQ, and those found through JNDI.
 */
@NullMarked
package mqsh.cli.driver.jms.plain;

import org.jspecify.annotations.NullMarked;
