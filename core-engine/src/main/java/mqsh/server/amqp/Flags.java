package mqsh.server.amqp;

import mqsh.model.FieldReader;

/** A method's consecutive bit fields, which share an octet from its lowest bit up. */
record Flags(int bits) {
    static Flags read(FieldReader in) {
        return new Flags(in.octet());
    }

    boolean at(int index) {
        return (bits >> index & 1) != 0;
    }
}
