/** Brokers saved under names: the file that holds them, where their passwords come from, and the commands on them. */
@NullMarked
package mqsh.cli.context;

import org.jspecify.annotations.NullMarked;
