/** What a RabbitMQ, or a broker that imitates its management API, tells about its queues, whichever protocol reads them. */
@NullMarked
package mqsh.cli.driver.rabbitmq;

import org.jspecify.annotations.NullMarked;
