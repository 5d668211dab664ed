/**
 * ActiveMQ's Ajax and REST servlets, and the embedded broker's {@code /amq}. They carry text alone and have no
 * acknowledgement: a message has left its queue before the answer that holds it arrives.
 */
@NullMarked
package mqsh.cli.driver.ajax;

import org.jspecify.annotations.NullMarked;
