/**
 * What every layer of the command line shares: cancellation, time, text and the environment. It depends only on
 * {@code mqsh.cli.error}.
 */
@NullMarked
package mqsh.cli.support;

import org.jspecify.annotations.NullMarked;
