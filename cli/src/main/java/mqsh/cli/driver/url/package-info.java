/** Turns the URLs in other clients' settings into mqsh's own, so that each driver knows one form. */
@NullMarked
package mqsh.cli.driver.url;

import org.jspecify.annotations.NullMarked;
