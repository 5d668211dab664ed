/**
 * The entry point, and the two registries that tie the module together: {@link mqsh.cli.Commands} and
 * {@link mqsh.cli.Drivers}. Nothing depends on this package.
 */
@NullMarked
package mqsh.cli;

import org.jspecify.annotations.NullMarked;
