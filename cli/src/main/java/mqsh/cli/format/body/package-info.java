/**
 * What is inside a body: its packing, its character set and its format, read as JSON or text and written back. Each
 * format's library is named by that format's classes alone, so it is loaded only for a body that needs it.
 */
@NullMarked
package mqsh.cli.format.body;

import org.jspecify.annotations.NullMarked;
