/**
 * The resident process: a warm JVM that runs brief commands for the launcher, on Linux. It reads the launcher's
 * arguments, variables and descriptors in {@code /proc}, so none of them crosses its socket. Whatever it could not run
 * exactly as a JVM of its own would, it declines before the command has any effect.
 */
@NullMarked
package mqsh.cli.resident;

import org.jspecify.annotations.NullMarked;
