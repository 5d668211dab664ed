/**
 * The errors that drivers and commands throw. The direct subclasses of {@code Failure} are the kinds. Below them, each
 * error that several drivers share is built from facts and worded once. This package knows no exit codes, and depends
 * on nothing else in the module.
 */
@NullMarked
package mqsh.cli.error;

import org.jspecify.annotations.NullMarked;
