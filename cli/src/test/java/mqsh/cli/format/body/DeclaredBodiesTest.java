package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mqsh.cli.format.body.Samples.changed;
import static mqsh.cli.format.body.Samples.changedHex;
import static mqsh.cli.format.body.Samples.message;
import static mqsh.cli.format.body.Samples.ofHex;
import static mqsh.cli.format.body.Samples.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Stream;
import mqsh.cli.error.Failure;
import mqsh.cli.format.jq.Jq;
import mqsh.model.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Bodies that are read by what their message declares. The long samples are from Python's msgpack, cbor2 and Kombu. */
class DeclaredBodiesTest {
    private static final String MESSAGE_PACK =
            "8aa2696401a3626967cfffffffffffffffffa36e6567d38000000000000000a362696ec40200ff"
                    + "a166cb3fb999999999999aa36e616ecb7ff800000000000007a16ba174d7ff016e360070dd5525a178d5056162a16c93c40161a161c0";

    private static final String CBOR =
            "b462696401636269671bffffffffffffffff636e65673bffffffffffffffff6468756765c249c000000000"
                    + "00000005626838c249ffffffffffffffffff626e68c349ffffffffffffffffff63646563c482213907c56362696e4200ff6174c0781b3230"
                    + "33302d30312d30325430333a30343a30352e3030363030305a6175d82550000000000000000000000000000000056173d901028201026275"
                    + "6ef726011b0000010000000000021bffffffffffffffff03627376f863626672d81e8201036166fb3ff800000000000061658062657360";

    private final BodyCodec codec = BodyCodec.declared();

    @Test
    void messagePackReadsExactly() throws Exception {
        assertThat(read(codec, ofHex(MESSAGE_PACK, "type=application/x-msgpack"), ".json"))
                .isEqualTo("""
                {"id":1,"big":18446744073709551615,"neg":-9223372036854775808,"bin":"AP8=","f":0.1,"nan":"NaN","7":"k",\
                "t":"2030-01-02T03:04:05.006Z","x":"YWI=","l":["YQ==","a",null]}""");
    }

    @Test
    void cborReadsExactly() throws Exception {
        assertThat(read(codec, ofHex(CBOR, "type=application/vnd.shop+CBOR; v=1"), ".json | del(.u, .huge, .t, .fr)"))
                .isEqualTo("""
                {"id":1,"big":18446744073709551615,"neg":-18446744073709551616,"h8":4722366482869645213695,\
                "nh":-4722366482869645213696,"dec":-19.90,"bin":"AP8=","s":[1,2],"un":null,"-7":1,"1099511627776":2,\
                "18446744073709551615":3,"sv":99,"f":1.5,"e":[],"es":""}""");
    }

    @Test
    void aChangeLeavesAllOtherBytes() throws Exception {
        assertThat(changedHex(codec, ofHex(MESSAGE_PACK, "type=application/msgpack"), ".json.id = 2"))
                .isEqualTo(MESSAGE_PACK.replace("a2696401", "a2696402"));
        assertThat(changedHex(codec, ofHex(CBOR, "type=application/cbor"), ".json.id = 2"))
                .isEqualTo(CBOR.replace("62696401", "62696402"));
    }

    /** As after an editor, when no node is one of the old. */
    @Test
    void soDoesOneThatWentThroughText() throws Exception {
        assertThat(changedHex(
                        codec,
                        ofHex(MESSAGE_PACK, "type=application/msgpack"),
                        ".json |= (.id = 2 | tojson | fromjson)"))
                .isEqualTo(MESSAGE_PACK.replace("a2696401", "a2696402"));
        assertThat(changedHex(codec, ofHex(CBOR, "type=application/cbor"), ".json |= (.id = 2 | tojson | fromjson)"))
                .isEqualTo(CBOR.replace("62696401", "62696402"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            msgpack; 81 a161 c40161;       .json.a = "Yg==";             81 a161 c40162
            msgpack; 81 a161 c40161;       .json = {b: .json.a};         81 a162 c40161
            msgpack; 92 a161 c40161;       .json |= reverse;             92 c40161 a161
            msgpack; 92 a161 c40161;       del(.json[0]);                91 c40161
            msgpack; 91 ca3f800000;        .json[0] = 2;                 91 ca40000000
            msgpack; 91 ca3f800000;        .json[0] = 0.123456789012;    91 cb3fbf9add37469512
            msgpack; 91 01;                .json[0] = 18446744073709551615; 91 cfffffffffffffffff
            msgpack; 81 01 c0;             .json["2"] = true;            82 01c0 02c3
            msgpack; 91 d6ff00000001;      .json[0] = "1970-01-01T00:00:02Z"; 91 d6ff00000002
            cbor;    81 c1 01;             .json[0] += 1;                81 c1 02
            cbor;    d90102 81 01;         .json += [-2];                d90102 82 01 21
            cbor;    81 c48221 1907c6;     .json[0] = 20.15;             81 c48221 1907df
            cbor;    81 c249 010000000000000000; .json[0] -= 1;          81 1bffffffffffffffff
            cbor;    81 3bffffffffffffffff; .json[0] -= 1;               81 c349 010000000000000000
            cbor;    bf 6161 9f01ff 6162 4161 ff; .json.b = "Yg==";      a2 6161 9f01ff 6162 4162
            cbor;    82 f7 f93e00;         .json[1] = 2;                 82 f7 fa40000000
            """)
    void aChangedValueKeepsItsType(String format, String before, String expression, String after) throws Exception {
        assertThat(changedHex(codec, ofHex(before, "type=application/" + format), expression))
                .isEqualTo(after.replace(" ", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            msgpack; 81 a161 c40161;    .json.a = "no base64!";            .a: "no base64!" is not bytes
            msgpack; 91 01;             .json[0] = 18446744073709551616;   64 bits
            msgpack; 91 cb0000000000000000; .json[0] = 9007199254740993;   is not a double
            msgpack; 82 01 01 a131 02;  .json.x = 1;                       twice
            cbor;    d90100 82 6568656c6c6f d81900; .json[0] = "x";        by their position
            json;    6869;              .json.a = 1;                       would be lost
            json;    7b2261223a312c2261223a327d; .json.b = 1;              twice
            json;    7b7d;              .json.a = 1 | .body = "x";         both
            json;    7b7d;              {headers};                         no body
            """)
    void aChangeThatWouldLoseSomethingIsRefused(String format, String before, String expression, String reason) {
        assertThatThrownBy(() -> changed(codec, ofHex(before, "type=application/" + format), expression))
                .isInstanceOf(BodyException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', ignoreLeadingAndTrailingWhitespace = true, textBlock = """
            { "a" : 1.50e0, "b": "\\u00e9\\/" }; .json.a = 2;        { "a" : 2, "b": "\\u00e9\\/" }
            {"a": [1, 2, {"x": 1E2}], "b": 1};   del(.json.a[1]);    {"a": [1, {"x": 1E2}], "b": 1}
            {"a": 1, "b": true};                 .json.c = {d: [null]}; {"a": 1, "b": true, "c": {"d":[null]}}
            {"é": "日本", "b": -0};               .json.b = "é";      {"é": "日本", "b": "é"}
            12;                                  .json += 1;         13
            """)
    void jsonKeepsItsSpelling(String before, String expression, String after) throws Exception {
        assertThat(new String(changed(codec, message((before + "\r\n").getBytes(UTF_8)), expression), UTF_8))
                .isEqualTo(after + "\r\n");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            compression=application/x-gzip,   789c, 789cab56ca4c51b25230d451504a06d24ae95599054ab5003fdd05e0
            compression=application/x-bz2,    425a, 425a6839314159265359464ae8ae00000a9980500430101c20401a200021a9a646d26d21000038ed260225ee80b65b591f177245385090464ae8ae
            compression=application/x-lzma,   fd37, fd377a585a000004e6d6b4460200210116000000742fe5a30100157b226964223a20312c202263223a20226c7a6d61227d0000003a8e4c0bdab666b300012e16560955df1fb6f37d010000000004595a
            compression=application/x-brotli, '',   8b0b807b226964223a20312c202263223a202262726f746c69227d03
            compression=application/zstd,     28b5, 28b52ffd2016b100007b226964223a20312c202263223a20227a737464227d
            encoding=gzip:UTF-8,              1f8b, 1f8b08007293386b02ffab56ca4c51b25230ac05008540d45609000000
            undeclared=yes,                   1f8b, 1f8b08007293386b02ffab56ca4c51b25230ac05008540d45609000000
            encoding=deflate,                 789c, 789cab56ca4c51b25230d451504a06d24ae95599054ab5003fdd05e0
            encoding=deflate,                 '',   ab56ca4c51b25230ac0500
            encoding=zip:UTF-8,               504b, 504b03041400000000006134225ec5f85d44080000000800000004000000616d71707b226964223a317d504b010214031400000000006134225ec5f85d440800000008000000040000000000000000000000800100000000616d7170504b05060000000001000100320000002a0000000000
            encoding=gzip,                    7b22, 7b226964223a317d
            type=text/json;charset=IBM037,    c07f, c07f89847f7af1d0
            undeclared=yes,                   fffe, fffe7b0022006900640022003a0031007d00
            undeclared=yes,                   efbb, efbbbf7b226964223a317d
            """)
    void aBodyIsPackedAndEncodedAsItWas(String declared, String start, String hex) throws Exception {
        assertThat(read(codec, ofHex(hex, declared), ".json.id")).isEqualTo("1");

        String after = changedHex(codec, ofHex(hex, declared), ".json.id = 2 | .json.long = \"é\" * 70000");

        assertThat(after).startsWith(start);
        assertThat(read(codec, ofHex(after, declared), ".json.id, (.json.long | length)"))
                .isEqualTo("2 70000");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            type=application/msgpack, 81a26964,     ends early
            type=application/msgpack, db7fffffff,   ends early
            type=application/msgpack, dd7fffffff01, ends early
            type=application/msgpack, 0101,         more follows
            type=application/msgpack, a1ff,         not UTF-8
            type=application/msgpack, c1,           MessagePack
            type=application/cbor,    5a7fffffff00, CBOR
            type=application/cbor,    9a7fffffff00, CBOR
            type=application/cbor,    '',           ends early
            type=application/cbor,    82d81c80d81d00, shared values
            encoding=gzip,            6869,         gzip
            undeclared=yes,           1f8b080000,   gzip
            encoding=zstd,            28b52ffd20,   zstd
            type=application/x-protobuf, 0801,      needs --schema
            type=avro/binary,         02,           needs --schema
            encoding=br,              ffffff,       brotli
            """)
    void aBrokenBodyFailsWhereItIsRead(String declared, String hex, String reason) throws Exception {
        Message broken = ofHex(hex, declared);

        assertThatThrownBy(() -> read(codec, broken, ".json.id != 1"))
                .isInstanceOf(Jq.Inapplicable.class)
                .hasMessageContaining(reason);
        assertThatThrownBy(() -> read(codec, broken, ".headers.a = 1 | .json.id != 1"))
                .isInstanceOf(Jq.Inapplicable.class);
        assertThat(read(codec, broken, "(.json.id != 1)?")).isEmpty();
        assertThat(changed(codec, broken, ".headers.a = 1")).isSameAs(broken.body());
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "ZSTD"})
    void unpackingHasALimit(Compression packing) {
        Message bomb = message(packing.pack(new byte[Body.MAX_UNPACKED_BYTES + 1]), "encoding=" + packing.label());

        assertThatThrownBy(() -> read(codec, bomb, "try .json"))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("64 MiB");
    }

    @ParameterizedTest
    @CsvSource({"msgpack, 91", "cbor, 81"})
    void nestingHasALimit(String format, String array) {
        assertThatThrownBy(() -> read(codec, ofHex(array.repeat(100_000), "type=application/" + format), ".json"))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("1,000 deep");
    }

    @Test
    void damageIsEitherReadOrReported() throws Exception {
        Random random = new Random(18);
        for (int i = 0; i < 2000; i++) {
            byte[] bytes = HexFormat.of().parseHex(i % 2 == 0 ? MESSAGE_PACK : CBOR);
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            String type = i % 2 == 0 ? "type=application/msgpack" : "type=application/cbor";
            Body body = codec.open(message(bytes, type));
            byte[] wrapped;
            try {
                wrapped = body.withJson(JsonNodeFactory.instance.arrayNode().add(body.json()));
            } catch (BodyException reported) {
                continue;
            }
            assertThat(codec.open(message(wrapped, type)).json().get(0)).isEqualTo(body.json());
        }
    }

    @Test
    void aSerialisedObjectIsOnlyNamed() throws Exception {
        assertThat(Stream.of(new ArrayList<>(), new int[0][0], new String[0], "x", Thread.State.NEW)
                        .map(DeclaredBodiesTest::serialised)
                        .map(SerialisedObjects::javaClass))
                .containsExactly(
                        "java.util.ArrayList",
                        "int[][]",
                        "java.lang.String[]",
                        "java.lang.String",
                        "java.lang.Thread$State");
        assertThat(read(codec, ofHex("aced0005 7372 0007 6e6f2e53756368"), ".java_class, .json"))
                .isEqualTo("no.Such null");
    }

    private static byte[] serialised(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
