/**
 * What every layer of the command line shares: exit codes, the failure type, cancellation, time and the environment.
 * It depends on nothing else in the module.
 */
@NullMarked
package mqsh.cli.support;

import org.jspecify.annotations.NullMarked;
