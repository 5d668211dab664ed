/** Queues, exchanges, bindings and parameters, as they are declared. They are values, built on the typed fields. */
@NullMarked
package mqsh.model.entity;

import org.jspecify.annotations.NullMarked;
