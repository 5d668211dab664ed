/**
 * A small AMQP 0-9-1 client on the codec in {@link mqsh.amqp}. It batches what it writes, and keeps a message's property
 * bytes as they arrived. It knows nothing of commands or exit codes: it fails with an {@link java.io.IOException} whose
 * type says what happened.
 */
@NullMarked
package mqsh.cli.driver.amqp.client;

import org.jspecify.annotations.NullMarked;
