package mqsh.server;

import java.util.List;
import mqsh.testing.FuzzTarget;

class StompFuzzTest implements FuzzTarget {
    private static final String LOGIN =
            "CONNECT\naccept-version:1.1,1.2\nlogin:guest\npasscode:guest\nheart-beat:0,900\n\n\0";
    private static final String SEND =
            "SEND\ndestination:/queue/q\npriority:1\nexpiration:90\na\\c:b\\n\ncontent-length:2\nreceipt:r\n\nhi\0";

    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts(
                LOGIN + SEND
                        + "SUBSCRIBE\nid:1\ndestination:/queue/q\nack:client\nprefetch-count:1\n\n\0NACK\nid:1\n\n\0",
                LOGIN
                        + "BEGIN\ntransaction:t\n\n\0SEND\ndestination:/topic/a.b\ntransaction:t\n\nhi\0COMMIT\ntransaction:t\n\n\0DISCONNECT\nreceipt:1\n\n\0",
                LOGIN
                        + "SUBSCRIBE\nid:1\ndestination:/topic/a.*\ndurable:true\nauto-delete:false\nx-max-length:1\n\n\0UNSUBSCRIBE\nid:1\n\n\0",
                "CONNECT\r\n\r\n\0SEND\ndestination:/exchange/amq.direct/k%20\nreply-to:/temp-queue/r\ntimestamp:1\n\n\0");
    }

    @Override
    public void accept(byte[] input) {
        PortFuzzing.converse(Protocol.STOMP, input);
    }
}
