/** RabbitMQ's versions, and what each refuses. It knows nothing else of the model. */
@NullMarked
package mqsh.model.version;

import org.jspecify.annotations.NullMarked;
