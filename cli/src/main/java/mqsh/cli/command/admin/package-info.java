/**
 * Commands that administer a broker through RabbitMQ's management API: virtual hosts, users, permissions, policies,
 * connections, channels and consumers.
 */
@NullMarked
package mqsh.cli.command.admin;

import org.jspecify.annotations.NullMarked;
