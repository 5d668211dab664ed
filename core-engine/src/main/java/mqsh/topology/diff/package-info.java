/** Compares two sets of definitions: the entries that differ, and what that does to where messages go. */
@NullMarked
package mqsh.topology.diff;

import org.jspecify.annotations.NullMarked;
