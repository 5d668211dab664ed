/**
 * What a broker can do, as small capability interfaces, and the values that cross them. Commands are written once against
 * these; each kind of broker implements the ones it can in a package below, from which no vendor type escapes.
 */
@NullMarked
package mqsh.cli.driver;

import org.jspecify.annotations.NullMarked;
