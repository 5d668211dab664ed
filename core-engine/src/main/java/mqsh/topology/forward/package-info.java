/**
 * Where shovels and federation links carry messages on, as far as definitions tell. It reads a {@code Topology}, and holds no
 * password.
 */
@NullMarked
package mqsh.topology.forward;

import org.jspecify.annotations.NullMarked;
