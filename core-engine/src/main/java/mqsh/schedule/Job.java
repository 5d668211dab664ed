package mqsh.schedule;

/** Work that is queued in the scheduler at most once, however often it is scheduled before it runs. */
public final class Job implements Runnable {
    private final Scheduler scheduler;
    private final Runnable work;
    private boolean scheduled;

    public Job(Scheduler scheduler, Runnable work) {
        this.scheduler = scheduler;
        this.work = work;
    }

    public void schedule() {
        if (!scheduled) {
            scheduled = true;
            scheduler.soon(this);
        }
    }

    public boolean isScheduled() {
        return scheduled;
    }

    @Override
    public void run() {
        scheduled = false;
        work.run();
    }
}
