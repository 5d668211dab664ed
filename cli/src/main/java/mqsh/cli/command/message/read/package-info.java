/**
 * The commands that read messages and print or count them: {@code peek}, {@code receive}, {@code dump}, {@code
 * subscribe} and {@code tap}. Other commands that read use the options here too.
 */
@NullMarked
package mqsh.cli.command.message.read;

import org.jspecify.annotations.NullMarked;
