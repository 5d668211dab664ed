/**
 * The safety decisions, as pure functions of a request and of the facts that a driver reports. "Unknown" is one of the
 * facts, and is never taken for "harmless". Nothing here talks to a broker.
 */
@NullMarked
package mqsh.cli.driver.safety;

import org.jspecify.annotations.NullMarked;
