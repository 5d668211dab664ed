/**
 * The driver for any AMQP 1.0 broker: a small connection over the codec that the embedded broker uses, and one {@code BrokerKind}
 * for each product, which knows its addresses and how to ask it about a queue.
 */
@NullMarked
package mqsh.cli.driver.amqp1;

import org.jspecify.annotations.NullMarked;
