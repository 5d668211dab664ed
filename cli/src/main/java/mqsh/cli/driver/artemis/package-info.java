/**
 * What Artemis tells of its queues and addresses, and what follows from that, for every protocol that reaches it. No class
 * of its client is used.
 */
@NullMarked
package mqsh.cli.driver.artemis;

import org.jspecify.annotations.NullMarked;
