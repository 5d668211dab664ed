/**
 * ActiveMQ Classic over OpenWire. Which queues exist is learned from its advisory topics, and what they hold from
 * Jolokia, without which sending and reading still work.
 */
@NullMarked
package mqsh.cli.driver.jms.activemq;

import org.jspecify.annotations.NullMarked;
