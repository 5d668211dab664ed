package mqsh.cli.driver.amqp.client;

/** What a declaration says of a queue: its name, its ready messages and its consumers. */
public record QueueStatus(String name, long messages, int consumers) {}
