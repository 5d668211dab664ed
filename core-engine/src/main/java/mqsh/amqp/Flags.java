package mqsh.amqp;

import mqsh.model.FieldReader;

/** A method's consecutive bit fields, which share an octet from its lowest bit up. */
public record Flags(int bits) {
    public static Flags read(FieldReader in) {
        return new Flags(in.octet());
    }

    public static Flags of(boolean... lowestFirst) {
        int bits = 0;
        for (int i = 0; i < lowestFirst.length; i++) {
            bits |= lowestFirst[i] ? 1 << i : 0;
        }
        return new Flags(bits);
    }

    public boolean at(int index) {
        return (bits >> index & 1) != 0;
    }
}
