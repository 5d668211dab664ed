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

    /** Who would be affected, as of now. Exit 6 if one of them keeps the topic from being deleted or purged. */
    List<TopicAdmin.Subscriber> affectedBy(String topic);
}
