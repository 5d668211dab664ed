package mqsh.broker.error;

import mqsh.model.FieldWriter;
import mqsh.model.Utf8;

/** A queue or an exchange, as refusals name it. */
public record Resource(String kind, String name, String vhost) {

    public BrokerException notFound() {
        return ReplyCode.NOT_FOUND.because("no " + this);
    }

    public void checkNameLength() {
        if (!Utf8.fitsShortString(name)) {
            throw ReplyCode.PRECONDITION_FAILED.because(
                    "a " + kind + " name may be at most " + FieldWriter.MAX_SHORT_STRING_BYTES + " bytes long");
        }
    }

    public BrokerException reserved() {
        return ReplyCode.ACCESS_REFUSED.because(kind + " name '" + name + "' contains reserved prefix 'amq.*'");
    }

    @Override
    public String toString() {
        return kind + " '" + name + "' in vhost '" + vhost + "'";
    }
}
