/**
 * Changes a message by way of its JSON form, with jq or by hand. Only what differs afterwards is written back, so all else
 * keeps its bytes and types. Nothing here touches a stream or a broker.
 */
@NullMarked
package mqsh.cli.repair;

import org.jspecify.annotations.NullMarked;
