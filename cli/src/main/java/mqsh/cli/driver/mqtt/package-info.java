/**
 * {@code mqtt://} and {@code mqtts://}: any MQTT broker, over a small connection of our own on {@code mqsh.mqtt}. A
 * durable subscription is a lasting session. Netty's types do not leave this package.
 */
@NullMarked
package mqsh.cli.driver.mqtt;

import org.jspecify.annotations.NullMarked;
