/**
 * The broker's web page: its files, which are this package's resources, and the requests that it polls. Each request has
 * the permissions of its user, and changes nothing unless it sends, takes, purges, deletes or unbinds.
 */
@NullMarked
package mqsh.server.page;

import org.jspecify.annotations.NullMarked;
