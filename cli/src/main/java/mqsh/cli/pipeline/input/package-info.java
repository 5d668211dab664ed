/**
 * Sources that are no broker: files, standard input, and messages that are generated. What was read from a pipe may
 * exist nowhere else, so a replay saves whatever it did not deliver.
 */
@NullMarked
package mqsh.cli.pipeline.input;

import org.jspecify.annotations.NullMarked;
