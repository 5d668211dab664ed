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

    /** As {@link #lose} for a message that is being resent. Of a new one, which the user has just described, it only warns. */
    public void loseUnlessResent(String part, String why) {
        if (request.guarded()) {
            lose(part, why);
        } else {
            warn(part, why);
        }
    }

    /** For a part that harms only a message that is being resent. Returns whether it is to be left out. */
    public boolean loseIfResent(String part, String why) {
        if (request.guarded()) {
            lose(part, why);
        }
        return request.guarded();
    }

    /** Exit 7; or, under {@code --force}, says once that this part is dropped. */
    public void lose(String part, String why) {
        if (!request.force()) {
            throw Failure.unsupported(loss(part, why)
                    + (request.guarded()
                            ? ". To send such messages without it, add --force"
                            : ". Change it or leave it out"));
        }
        warn(part, why);
    }

    private void warn(String part, String why) {
        if (said.add(part)) {
            request.notices().accept(loss(part, why) + ", so messages are sent without it");
        }
    }

    private String loss(String part, String why) {
        return broker + " cannot carry " + part + " (" + why + ")";
    }
}
