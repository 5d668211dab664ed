/**
 * Commands that administer a broker: virtual hosts, users, permissions, policies, limits, feature flags, connections,
 * channels and consumers. They use RabbitMQ's management API, or for clients of ActiveMQ and Artemis the driver.
 */
@NullMarked
package mqsh.cli.command.admin;

import org.jspecify.annotations.NullMarked;
