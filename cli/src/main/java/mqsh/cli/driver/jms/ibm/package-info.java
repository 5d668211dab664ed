/**
 * IBM MQ, through the user's own copy of IBM's client, which its licence keeps out of mqsh. So nothing here is compiled
 * against it: the factory is set up by reflection, and queues are managed with PCF commands sent as JMS messages.
 */
@NullMarked
package mqsh.cli.driver.jms.ibm;

import org.jspecify.annotations.NullMarked;
