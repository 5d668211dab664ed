/** Commands that say how a broker fares: {@code expect}, {@code wait}, {@code doctor}, {@code check} and {@code status}. */
@NullMarked
package mqsh.cli.command.check;

import org.jspecify.annotations.NullMarked;
