package mqsh.broker;

import java.util.List;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Utf8;

/** A virtual host's settings, as definitions files and the management API give and show them. */
public final class VirtualHostSettings {
    private static final String QUEUE_TYPE = VirtualHost.DEFAULT_QUEUE_TYPE;
    public static final String PROTECTED = "protected_from_deletion";

    private VirtualHostSettings() {}

    /** Creates the virtual host if need be, and changes only the settings that are given. */
    public static VirtualHost put(BrokerNode broker, String name, FieldTable given) {
        if (name.isEmpty() || !Utf8.fitsShortString(name)) {
            throw ReplyCode.PRECONDITION_FAILED.because("a virtual host's name must be 1 to 255 bytes long");
        }
        VirtualHost existing = broker.findVirtualHost(name);
        DefinitionFields fields = new DefinitionFields(FieldTable.builder()
                .putAll(existing == null ? FieldTable.EMPTY : existing.settings())
                .putAll(given.table("metadata"))
                .putAll(given)
                .build());
        String queueType = fields.text(QUEUE_TYPE, "classic");
        if (!List.of("classic", "quorum", "stream", "undefined").contains(queueType)) {
            throw ReplyCode.PRECONDITION_FAILED.because(
                    "the default queue type is classic, quorum or stream, not '" + queueType + "'");
        }
        return broker.putVirtualHost(FieldTable.builder()
                .put("name", name)
                .put("description", fields.text("description", ""))
                .put("tags", FieldValue.ofTexts(fields.words("tags")))
                .put(QUEUE_TYPE, queueType.equals("undefined") ? "classic" : queueType)
                .put("tracing", fields.flag("tracing", false))
                .put(
                        PROTECTED,
                        fields.table().get(PROTECTED) == null ? null : FieldValue.of(fields.flag(PROTECTED, false)))
                .build());
    }

    /** RabbitMQ shows each setting twice: by itself, and under {@code metadata}. */
    public static FieldTable describe(VirtualHost vhost) {
        DefinitionFields fields = new DefinitionFields(vhost.settings());
        FieldTable metadata = FieldTable.builder()
                .put("description", fields.text("description", ""))
                .put("tags", FieldValue.ofTexts(fields.words("tags")))
                .put(QUEUE_TYPE, fields.text(QUEUE_TYPE, "classic"))
                .put(PROTECTED, fields.table().get(PROTECTED))
                .build();
        return metadata.with("metadata", metadata);
    }
}
