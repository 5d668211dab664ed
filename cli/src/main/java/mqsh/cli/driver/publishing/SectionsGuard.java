package mqsh.cli.driver.publishing;

import java.util.Map;
import mqsh.amqp1.FromSections;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.SectionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** Stops a publisher before it drops a property or a header that AMQP 1.0's sections cannot hold. */
public final class SectionsGuard {
    private SectionsGuard() {}

    public static boolean fitsTimeToLive(String expiration) {
        return expiration.matches("\\d{1,10}") && Long.parseLong(expiration) >>> 32 == 0;
    }

    /** Returns the properties without the parts whose loss {@code losses} accepts. */
    public static MessageProperties admit(MessageProperties given, Mapping usual, LossGuard losses) {
        FieldTable own = given.protocolFields(Mapping.PROTOCOL);
        MessageOutline kept = SectionFields.outlineOf(own);
        Mapping mapping = SectionFields.mappingOf(own, usual);
        String instead = SectionFields.goOverAmqp091(own) ? "" : "; send over amqp:// to keep it";
        if (given.has(Property.CLUSTER_ID)) {
            losses.refuseIfResentElseWarn("the property cluster_id", "AMQP 1.0 has no such field" + instead);
        }
        String expiration = given.text(Property.EXPIRATION);
        if (expiration != null && !fitsTimeToLive(expiration)) {
            losses.refuseUnlessForced("the expiration " + expiration, "AMQP 1.0 allows up to 49 days");
        }
        MessageProperties carried = given.without(Property.CLUSTER_ID);
        for (Map.Entry<String, FieldValue> header : given.headers().entries().entrySet()) {
            String name = header.getKey();
            FieldValue value = header.getValue();
            boolean nested = value instanceof FieldTable || value instanceof FieldValue.Array;
            if (value instanceof FieldValue.Decimal) {
                losses.refuseUnlessForced("the type of the header '" + name + "'", "a decimal is sent as text");
                carried = carried.withHeader(name, FieldValue.of(value.toString()));
            } else if (nested
                    && !mapping.isAnnotation(name)
                    && (kept == null
                            || !value.equals(FromSections.of(kept, mapping).header(name)))) {
                losses.refuseUnlessForced(
                        "the header '" + name + "'",
                        "an AMQP 1.0 application property holds no list or table" + instead);
                carried = carried.withHeader(name, null);
            }
        }
        return carried;
    }
}
