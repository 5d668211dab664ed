/** Users, their passwords and permissions, and what counts as a secret. They are values, built on the typed fields. */
@NullMarked
package mqsh.model.account;

import org.jspecify.annotations.NullMarked;
