/**
 * Everything that the user sees: data on standard output as tables, JSON or bodies, and all else on standard error.
 * Names and bodies come from brokers, so whatever goes to a terminal passes through {@link mqsh.cli.output.Escapes}.
 */
@NullMarked
package mqsh.cli.output;

import org.jspecify.annotations.NullMarked;
