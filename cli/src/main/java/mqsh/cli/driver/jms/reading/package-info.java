/**
 * Reads queues, topics and durable subscriptions, and applies the safety rules that hold on every JMS provider.
 */
@NullMarked
package mqsh.cli.driver.jms.reading;

import org.jspecify.annotations.NullMarked;
