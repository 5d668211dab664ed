/**
 * A virtual host: its queues, exchanges and bindings, and how messages enter and move between its queues. It checks no
 * permissions and knows no client.
 */
@NullMarked
package mqsh.broker.vhost;

import org.jspecify.annotations.NullMarked;
