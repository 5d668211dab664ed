/**
 * A broker for each JUnit Jupiter test, with assertions on its queues, faults and a clock to advance. Only
 * the two extensions need JUnit, which the user's own build provides.
 */
@NullMarked
package mqsh.junit;

import org.jspecify.annotations.NullMarked;
