/** What ActiveMQ Classic tells of itself through Jolokia and on its dead letters, for every protocol that reaches it. No class of its client is used. */
@NullMarked
package mqsh.cli.driver.activemq;

import org.jspecify.annotations.NullMarked;
