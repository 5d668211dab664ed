/** Who may log in, and what each user may do in each virtual host. It knows no client. */
@NullMarked
package mqsh.broker.access;

import org.jspecify.annotations.NullMarked;
