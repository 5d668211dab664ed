package mqsh.amqp1;

import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/** Gathers a link's current delivery from its transfers. Its fields describe the delivery once it is whole. */
public final class DeliveryAssembly {
    public int id;
    public boolean settled;
    public long format;
    public byte[] bytes = Payload.NOTHING;
    public int from;
    public int to;

    private @Nullable FieldWriter parts;

    public boolean isUnderWay() {
        return parts != null;
    }

    public int heldBytes() {
        return parts == null ? 0 : parts.size();
    }

    /** Returns whether the delivery is whole. Its bytes are then valid until the next frame. */
    public boolean add(Transfer transfer, Amqp1Frame frame) {
        if (parts == null) {
            if (!transfer.hasDeliveryId()) {
                throw new InvalidValueException("the first transfer of a delivery has no delivery-id");
            }
            id = (int) transfer.getDeliveryId();
            format = transfer.getMessageFormat();
            settled = false;
        }
        settled |= transfer.getSettled();
        if (transfer.getAborted()) {
            parts = null;
            return false;
        }
        if (parts == null && !transfer.getMore()) {
            bytes = frame.bytes;
            from = frame.payloadFrom;
            to = frame.to;
            return true;
        }
        parts = (parts == null ? new FieldWriter() : parts).bytes(frame.bytes, frame.payloadFrom, frame.to);
        if (transfer.getMore()) {
            return false;
        }
        bytes = parts.array();
        from = 0;
        to = parts.size();
        parts = null;
        return true;
    }

    /** Splits the complete delivery into its outline and its body, and drops the reference to the frame's bytes. */
    public MessageOutline.Cut cut(boolean plainValues) {
        byte[] whole = bytes;
        bytes = Payload.NOTHING;
        return MessageOutline.cut(whole, from, to, plainValues);
    }
}
