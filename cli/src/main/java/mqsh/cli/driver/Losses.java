package mqsh.cli.driver;

import java.util.HashSet;
import java.util.Set;
import mqsh.cli.error.UnsupportedException;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;

/** Stops a publisher before it drops a part of a message that its broker cannot carry. */
public final class Losses {
    /** Among a protocol's own fields, the parts of the message that its properties and headers do not hold. */
    public static final String UNCONVERTED = "unconverted";

    private final String broker;
    private final PublishRequest request;
    private final Set<String> said = new HashSet<>();

    public Losses(String broker, PublishRequest request) {
        this.broker = broker;
        this.request = request;
    }

    /** Loses each part of the message that only another protocol than the publisher's can carry. */
    public void loseForeignParts(Message message, Publisher publisher) {
        message.properties().protocolFields().entries().forEach((protocol, fields) -> {
            if (fields instanceof FieldTable own
                    && own.get(UNCONVERTED) instanceof FieldValue.Array parts
                    && !publisher.carriesFieldsOf(protocol)) {
                parts.texts().forEach(part -> lose(part, "only " + protocol + ":// has a place for it"));
            }
        });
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
            throw new UnsupportedException(loss(part, why)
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
