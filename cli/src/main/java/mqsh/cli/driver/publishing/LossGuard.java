package mqsh.cli.driver.publishing;

import java.util.HashSet;
import java.util.Set;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.error.UnsupportedException;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.ProtocolFieldNames;

/** Stops a publisher before it drops a part of a message that its broker cannot carry. */
public final class LossGuard {
    private final String broker;
    private final PublishRequest request;
    private final Set<String> said = new HashSet<>();

    public LossGuard(String broker, PublishRequest request) {
        this.broker = broker;
        this.request = request;
    }

    /** Calls {@link #refuseUnlessForced} for each part of the message that the publisher's protocol cannot carry. */
    public void refuseForeignParts(Message message, Publisher publisher) {
        message.properties().protocolFields().entries().forEach((protocol, fields) -> {
            if (fields instanceof FieldTable own
                    && own.get(ProtocolFieldNames.UNCONVERTED) instanceof FieldValue.Array parts
                    && !publisher.carriesFields(protocol, own)) {
                parts.texts().forEach(part -> refuseUnlessForced(part, "only " + protocol + ":// has a place for it"));
            }
        });
    }

    /** Calls {@link #refuseUnlessForced} when resending. For a new message, which the user has just described, it only warns. */
    public void refuseIfResentElseWarn(String part, String why) {
        if (request.isResend()) {
            refuseUnlessForced(part, why);
        } else {
            warn(part, why);
        }
    }

    /** Calls {@link #refuseUnlessForced} when resending, and otherwise does nothing. Returns whether to leave the part out. */
    public boolean refuseIfResent(String part, String why) {
        if (request.isResend()) {
            refuseUnlessForced(part, why);
        }
        return request.isResend();
    }

    /** Throws {@link UnsupportedException}. With {@code --force} it warns once that this part is dropped. */
    public void refuseUnlessForced(String part, String why) {
        if (!request.force()) {
            throw new UnsupportedException(loss(part, why)
                    + (request.isResend()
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
