/**
 * Any other JMS provider, found through JNDI in jars that the user brings. It uses the JMS API alone, and so cannot list or
 * count queues.
 */
@NullMarked
package mqsh.cli.driver.jms.jndi;

import org.jspecify.annotations.NullMarked;
