/**
 * The driver for {@code mqtt://} and {@code mqtts://}: a small client built on {@code mqsh.mqtt}. A durable
 * subscription is a persistent session. Netty's types do not leave this package.
 */
@NullMarked
package mqsh.cli.driver.mqtt;

import org.jspecify.annotations.NullMarked;
