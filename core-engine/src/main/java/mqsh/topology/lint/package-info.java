/**
 * Finds what is wrong or doubtful in definitions. Whether a broker takes a value is asked of the model's rules, and
 * where a message goes of the router, so lint agrees with the embedded broker by construction.
 */
@NullMarked
package mqsh.topology.lint;

import org.jspecify.annotations.NullMarked;
