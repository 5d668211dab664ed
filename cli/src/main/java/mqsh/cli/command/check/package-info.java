/**
 * Commands that report on a broker or wait for a condition: {@code expect}, {@code wait}, {@code doctor}, {@code check}
 * and {@code status}.
 */
@NullMarked
package mqsh.cli.command.check;

import org.jspecify.annotations.NullMarked;
