package mqsh.cli.driver;

import java.util.List;

/** The capability to create, delete and purge topics. None of it touches a queue that has the same name. */
public interface TopicChanges {
    /** Does nothing if it exists. */
    void createTopic(String topic);

    /** With its subscriptions, and unconditionally: the command has asked already. */
    void deleteTopic(String topic);

    /** Removes what waits in its subscriptions, and returns how many messages that was. */
    long purgeTopic(String topic);

    /** Fails if these subscribers keep the broker from deleting or purging their topic. */
    default void requireChangeable(String topic, List<TopicAdmin.Subscriber> subscribers) {}
}
