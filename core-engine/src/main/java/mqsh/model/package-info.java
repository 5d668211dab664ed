/**
 * Messages and typed values, with their AMQP and JSON encodings. It uses no other package, except that
 * {@link mqsh.model.Definitions} is built from the subpackages.
 */
@NullMarked
package mqsh.model;

import org.jspecify.annotations.NullMarked;
