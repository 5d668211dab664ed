/**
 * Messages and typed values, with their AMQP and JSON encodings. It uses nothing else, but for {@link
 * mqsh.model.Definitions}, which users name and which joins the packages below.
 */
@NullMarked
package mqsh.model;

import org.jspecify.annotations.NullMarked;
