package mqsh.cli.driver;

import java.util.HashSet;
import java.util.Set;
import mqsh.cli.support.Failure;

/** Stops a publisher before it drops a part of a message that its broker cannot carry. */
public final class Losses {
    private final String broker;
    private final PublishRequest request;
    private final Set<String> said = new HashSet<>();

    public Losses(String broker, PublishRequest request) {
        this.broker = broker;
        this.request = request;
    }

    /** Exit 7; or, under {@code --force}, says once that this part is dropped. */
    public void lose(String part, String why) {
        String loss = broker + " cannot carry " + part + " (" + why + ")";
        if (!request.force()) {
            throw Failure.unsupported(loss
                    + (request.guarded()
                            ? ". To send such messages without it, add --force"
                            : ". Change it or leave it out"));
        }
        if (said.add(part)) {
            request.notices().accept(loss + ", so messages are sent without it");
        }
    }
}
