/** What ActiveMQ Classic tells of itself through Jolokia, for every protocol that reaches it. No class of its client is used. */
@NullMarked
package mqsh.cli.driver.activemq;

import org.jspecify.annotations.NullMarked;
