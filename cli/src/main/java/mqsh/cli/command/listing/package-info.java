/**
 * What every listing and every command on many things shares: {@code --pattern}, {@code --where}, {@code --sort},
 * {@code --columns} and {@code --all-vhosts}. It works on rows of JSON, whichever broker gave them.
 */
@NullMarked
package mqsh.cli.command.listing;

import org.jspecify.annotations.NullMarked;
