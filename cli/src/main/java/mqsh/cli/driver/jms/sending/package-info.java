/**
 * Sends messages in JMS transactions, and reports for each batch whether it arrived, failed or is in doubt.
 */
@NullMarked
package mqsh.cli.driver.jms.sending;

import org.jspecify.annotations.NullMarked;
