package mqsh.cli.driver.admin;

/** The capability to hold a queue's messages back from its consumers. The queue goes on taking new ones. */
public interface Pausing {
    void setPaused(String queue, boolean paused);

    /** Whether a queue is still paused after the broker has restarted. */
    boolean outlastsRestart();
}
