/**
 * What every driver implements: a {@link mqsh.cli.driver.Broker}, its capabilities for sending and reading, and the
 * values that they pass. Commands are written once against these. Each kind of broker implements what it can in a
 * package below, and none of its vendor's types leave that package.
 */
@NullMarked
package mqsh.cli.driver;

import org.jspecify.annotations.NullMarked;
