/**
 * Finds what is wrong or doubtful in definitions. The checks use the same validation rules and the same router as the
 * embedded broker, so the two always agree.
 */
@NullMarked
package mqsh.topology.lint;

import org.jspecify.annotations.NullMarked;
