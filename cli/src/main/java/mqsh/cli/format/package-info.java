/**
 * Messages and values as text: the JSON form that dumps are made of, typed values on the command line, templates and jq.
 * Nothing here touches a stream or a broker.
 */
@NullMarked
package mqsh.cli.format;

import org.jspecify.annotations.NullMarked;
