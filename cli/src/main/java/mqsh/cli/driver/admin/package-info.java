/**
 * The capabilities for administering and monitoring a broker. A driver implements those that its broker supports.
 * These are only interfaces and values.
 */
@NullMarked
package mqsh.cli.driver.admin;

import org.jspecify.annotations.NullMarked;
