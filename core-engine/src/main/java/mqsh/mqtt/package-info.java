/**
 * MQTT 3.1.1 and 5 for both the server and the driver: Netty's codec on plain bytes, and the conversion between a
 * PUBLISH and a message. It does no I/O.
 */
@NullMarked
package mqsh.mqtt;

import org.jspecify.annotations.NullMarked;
