/**
 * The driver for any STOMP server, over TCP, TLS or WebSocket. The CONNECTED frame selects a {@link
 * mqsh.cli.driver.stomp.StompDialect}, which holds all that is specific to that kind of server. It uses {@code mqsh.stomp}
 * for frames, and the packages {@code rabbitmq}, {@code activemq} and {@code artemis} for those brokers' facts.
 */
@NullMarked
package mqsh.cli.driver.stomp;

import org.jspecify.annotations.NullMarked;
