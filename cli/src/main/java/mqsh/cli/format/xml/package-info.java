/** XML on the JDK's parser, which here never opens a file or an address that a document names. */
@NullMarked
package mqsh.cli.format.xml;

import org.jspecify.annotations.NullMarked;
