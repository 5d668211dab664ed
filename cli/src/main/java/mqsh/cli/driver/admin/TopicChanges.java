package mqsh.cli.driver.admin;

import java.util.List;

/** The capability to create, delete and purge topics. None of it touches a queue that has the same name. */
public interface TopicChanges {
    /** Does nothing if it exists. */
    void createTopic(String topic);

    /** Deletes the topic with its subscriptions and their messages. The caller has got the user's consent. */
    void deleteTopic(String topic);

    /** Removes what waits in its subscriptions, and returns how many messages that was. */
    long purgeTopic(String topic);

    /** The subscribers that a delete or purge would affect now. Refuses if one of them would prevent it. */
    List<TopicAdmin.Subscriber> affectedBy(String topic);
}
