package mqsh.cli.driver.jms.ibm;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import mqsh.cli.error.UnsupportedException;

/**
 * A message in IBM's Programmable Command Format. All numbers have 32 bits, in the sender's byte order.
 *
 * <pre>
 * header   type, 36, version, command, sequence, is last, completion, reason, parameter count
 * integer  3, 16, id, value
 * string   4, size, id, character set, length, bytes padded to a multiple of 4
 * </pre>
 *
 * @param parameters Integers and Strings by their ids, in order; other kinds are passed over
 */
record Pcf(int command, boolean last, int reason, Map<Integer, Object> parameters) {
    static final int CMD_CLEAR_Q = 9;
    static final int CMD_CREATE_Q = 11;
    static final int CMD_DELETE_Q = 12;
    static final int CMD_INQUIRE_Q = 13;
    static final int CA_Q_NAME = 2016;
    static final int IA_CURRENT_Q_DEPTH = 3;
    static final int IA_DEF_PERSISTENCE = 5;
    static final int IA_MAX_Q_DEPTH = 15;
    static final int IA_OPEN_INPUT_COUNT = 17;
    static final int IA_Q_TYPE = 20;
    static final int IA_BACKOUT_THRESHOLD = 22;
    static final int IACF_PURGE = 1007;
    static final int QT_LOCAL = 1;
    static final int PER_PERSISTENT = 1;
    static final int PO_YES = 1;
    static final int RCCF_OBJECT_ALREADY_EXISTS = 4001;

    private static final int CFT_COMMAND = 1;
    private static final int CFT_INTEGER = 3;
    private static final int CFT_STRING = 4;
    private static final int HEADER_BYTES = 36;
    private static final int INTEGER_BYTES = 16;
    private static final int STRING_HEADER_BYTES = 20;

    /**
     * A command about a queue, big-endian.
     *
     * @param integers ids and values in turn
     */
    static byte[] command(int command, String queue, int... integers) {
        byte[] name = queue.getBytes(US_ASCII);
        int padded = (name.length + 3) / 4 * 4;
        ByteBuffer out =
                ByteBuffer.allocate(HEADER_BYTES + STRING_HEADER_BYTES + padded + integers.length / 2 * INTEGER_BYTES);
        IntStream.of(CFT_COMMAND, HEADER_BYTES, 1, command, 1, 1, 0, 0, 1 + integers.length / 2)
                .forEach(out::putInt);
        IntStream.of(CFT_STRING, STRING_HEADER_BYTES + padded, CA_Q_NAME, 0, name.length)
                .forEach(out::putInt);
        out.put(Arrays.copyOf(name, padded));
        for (int i = 0; i < integers.length; i += 2) {
            IntStream.of(CFT_INTEGER, INTEGER_BYTES, integers[i], integers[i + 1])
                    .forEach(out::putInt);
        }
        return out.array();
    }

    /** @param characterSet the reply's, as {@code JMS_IBM_Character_Set} gives it, for a string that names none */
    static Pcf response(byte[] bytes, String characterSet) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        in.order(in.getInt(4) == HEADER_BYTES ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        Map<Integer, Object> parameters = new LinkedHashMap<>();
        for (int at = HEADER_BYTES; at < bytes.length; at += Math.max(INTEGER_BYTES, in.getInt(at + 4))) {
            if (in.getInt(at) == CFT_INTEGER) {
                parameters.put(in.getInt(at + 8), in.getInt(at + 12));
            } else if (in.getInt(at) == CFT_STRING) {
                int own = in.getInt(at + 12);
                Charset charset = charset(own > 0 ? String.valueOf(own) : characterSet);
                parameters.put(
                        in.getInt(at + 8),
                        new String(bytes, at + STRING_HEADER_BYTES, in.getInt(at + 16), charset).trim());
            }
        }
        return new Pcf(in.getInt(12), in.getInt(20) == 1, in.getInt(28), parameters);
    }

    /** By IBM's number or by Java's name. */
    private static Charset charset(String name) {
        try {
            return switch (name) {
                case "1208" -> UTF_8;
                case "1200", "13488", "17584" -> UTF_16;
                case "5348" -> Charset.forName("windows-1252");
                default ->
                    Charset.forName(name.matches("\\d{1,5}") ? "cp%03d".formatted(Integer.parseInt(name)) : name);
            };
        } catch (IllegalArgumentException e) {
            throw new UnsupportedException(
                    "the command server answered in the character set " + name + ", which Java lacks", e);
        }
    }

    int integer(int id) {
        return parameters.get(id) instanceof Integer value ? value : 0;
    }
}
