/**
 * Decodes a body's compression, character set and format into JSON or text, and encodes a changed value back. Only a
 * format's own classes refer to its library, so the library is loaded only for a body that needs it.
 */
@NullMarked
package mqsh.cli.format.body;

import org.jspecify.annotations.NullMarked;
