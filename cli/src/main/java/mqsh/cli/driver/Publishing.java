package mqsh.cli.driver;

import mqsh.cli.error.Failure;
import mqsh.cli.support.Cancellation;

/** The capability to send messages. */
public interface Publishing {
    Publisher publisher(PublishRequest request, Publisher.Listener listener);

    /** A publisher with default settings, for health checks. It throws any refusal. */
    default Publisher plainPublisher() {
        PublishRequest plain = PublishRequest.plain(DriverOptions.NONE, new Cancellation(), notice -> {});
        return publisher(plain, new Publisher.Listener() {
            @Override
            public void accepted() {}

            @Override
            public void refused(Failure why) {
                throw why;
            }
        });
    }
}
