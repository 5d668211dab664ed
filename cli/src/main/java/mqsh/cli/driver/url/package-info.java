/**
 * A broker's URL, and the conversion of other clients' URLs into mqsh's own, so that each driver knows one form.
 * Nothing here opens a connection.
 */
@NullMarked
package mqsh.cli.driver.url;

import org.jspecify.annotations.NullMarked;
