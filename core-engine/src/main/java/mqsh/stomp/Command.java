package mqsh.stomp;

/** The first line of a frame. */
public enum Command {
    SEND,
    MESSAGE,
    ACK,
    RECEIPT,
    NACK,
    SUBSCRIBE,
    UNSUBSCRIBE,
    BEGIN,
    COMMIT,
    ABORT,
    CONNECT,
    STOMP,
    CONNECTED,
    DISCONNECT,
    ERROR;

    /** The frames that open a connection come before a version is agreed, so their headers are never escaped. */
    boolean escapes() {
        return this != CONNECT && this != STOMP && this != CONNECTED;
    }
}
