/** Commands whose exit status is a verdict: {@code expect}, {@code wait} and {@code doctor}. */
@NullMarked
package mqsh.cli.command.check;

import org.jspecify.annotations.NullMarked;
