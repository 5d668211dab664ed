package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mqsh.cli.format.body.Samples.changed;
import static mqsh.cli.format.body.Samples.changedHex;
import static mqsh.cli.format.body.Samples.message;
import static mqsh.cli.format.body.Samples.ofHex;
import static mqsh.cli.format.body.Samples.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import mqsh.cli.error.Failure;
import mqsh.cli.format.jq.Jq;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Protobuf and Avro. The two samples are from Python's own libraries, and order.desc from protoc. */
class SchemaBodiesTest {
    private static final Path SCHEMAS = Path.of("src/test/resources/mqsh/cli/format/body");

    private static final String PROTOBUF =
            "08ffffffffffffffffff01120210091a050a016110011a030a016222050a01781000280730004201ff4a0b"
                    + "08a5aaf5860710809bee02521608ffffffffffffffffff011080b6ca91feffffffff015a3c0a070a016512022a000a280a0161122332210a"
                    + "0911000000000000f03f0a0208000a031a01730a0b2a090a070a0162120220010a070a016e1202080062270a20747970652e676f6f676c65"
                    + "617069732e636f6d2f73686f702e76312e4974656d12030a017a6a007208cdcccc3d0000807f7a0608011202100381010000000000000080"
                    + "f8062a";

    private static final String AVRO =
            "808080808080808080010204c3a904000000000000144004f83a02020261010002026bcdcccc3d0002046162";

    @TempDir
    Path folder;

    private static BodyCodec protobuf() {
        return BodyCodec.ofSchema(SCHEMAS.resolve("shop/v1/order.proto"), "Order");
    }

    private static BodyCodec avro() {
        return BodyCodec.ofSchema(SCHEMAS.resolve("order.avsc"), null);
    }

    private BodyCodec schema(String name, String text) throws IOException {
        return BodyCodec.ofSchema(Files.writeString(folder.resolve(name), text), null);
    }

    private static String sent(BodyCodec codec, String json) {
        return HexFormat.of().formatHex(codec.encode(json.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop/v1/order.proto", "order.desc"})
    void protobufReadsExactly(String file) throws Exception {
        BodyCodec codec = BodyCodec.ofSchema(SCHEMAS.resolve(file), "shop.v1.Order");

        assertThat(read(codec, ofHex(PROTOBUF), ".json | del(.token)")).isEqualTo("""
                {"order_id":18446744073709551615,"total":{"currency":"","units":-5},\
                "items":[{"sku":"a","qty":1},{"sku":"b","qty":0}],"tags":{"x":0},"status":7,"retries":0,\
                "at":"2030-01-02T03:04:05.006Z","ttl":"-1.5s","extra":{"e":{},"a":[1.0,null,"s",{"b":true}],"n":null},\
                "detail":{"@type":"type.googleapis.com/shop.v1.Item","sku":"z","qty":0},"note":"","w":[0.1,"Infinity"],\
                "flags":{"true":{"sku":"","qty":3}},"d":-0.0,"@unknown":"+AYq"}""");
        assertThat(read(codec, ofHex(PROTOBUF), ".json.orderId, .json.token, .json.card"))
                .isEqualTo("18446744073709551615 /w== null");
    }

    @Test
    void aChangeKeepsTheOtherFieldsKnownOrNot() throws Exception {
        assertThat(changedHex(protobuf(), ofHex(PROTOBUF), ".json.status = \"PAID\""))
                .isEqualTo(PROTOBUF.replace("28073000", "28013000"));
        assertThat(changedHex(
                        protobuf(), ofHex("1a05 1001 f8062a 1a02 1002"), ".json.items |= (reverse | map(.qty += 1))"))
                .isEqualTo("1a0210031a051002f8062a");
    }

    @Test
    void protobufsOwnJsonIsSentToo() {
        assertThat(sent(protobuf(), "{\"orderId\": \"300\", \"status\": 1, \"remark\": \"a\", \"total\": null}"))
                .isEqualTo("08ac0228016a030a0161");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            {"idd": 1};                    .idd: shop.v1.Order has no such field
            {"order_id": -1};              unsigned whole number
            {"items": [{"qty": 1.5}]};     .items[0].qty: 1.5 is not
            {"status": "PAYED"};           one of NEW, PAID
            {"card": "a", "token": "YQ=="}; oneof pay
            {"order_id": 1, "orderId": 2}; twice
            {"at": "today"};               a time
            {"w": [1e39]};                 a float
            {"order_id": 1e999999999};     a number
            [];                            an object
            hello;                         must be JSON
            """)
    void whatDoesNotFitIsNotSent(String json, String reason) {
        assertThatThrownBy(() -> sent(protobuf(), json))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"0a0161, another type", "1a05, Protobuf shop.v1.Order", "7b226964223a317d, Protobuf", "3a01ff, UTF-8"})
    void anotherKindOfBodyDoesNotDecode(String hex, String reason) {
        assertThatThrownBy(() -> read(protobuf(), ofHex(hex), ".json"))
                .isInstanceOf(Jq.Inapplicable.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aMessageThatSaysItIsJsonIsReadAsThat() throws Exception {
        assertThat(read(protobuf(), message("{\"id\":1}".getBytes(UTF_8), "type=application/json"), ".json.id"))
                .isEqualTo("1");
    }

    @Test
    void proto2HasRequiredFieldsAndGroups() throws Exception {
        BodyCodec codec = schema("old.proto", """
                import "options/that/are/missing.proto";
                message Old {
                  required int32 id = 1;
                  optional string s = 2 [default = "x"];
                  repeated int32 n = 3 [packed = true];
                  optional group G = 4 { optional int32 a = 5; }
                }
                """);

        assertThat(sent(codec, "{\"id\":0,\"n\":[1,2],\"g\":{\"a\":1}}")).isEqualTo("08001a02010223280124");
        assertThatThrownBy(() -> sent(codec, "{}")).hasMessageContaining("required id");
        assertThatThrownBy(() -> read(codec, ofHex("0801 1201ff"), ".json")).hasMessageContaining("UTF-8");
    }

    @Test
    void anEditionSaysWhichFieldsHavePresence() throws Exception {
        BodyCodec codec = schema("new.proto", """
                edition = "2023";
                message New { int32 a = 1; int32 b = 2 [features.field_presence = IMPLICIT]; repeated int32 c = 3; }
                """);

        assertThat(sent(codec, "{\"a\":0,\"b\":0,\"c\":[1]}")).isEqualTo("08001a0101");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.proto | message A {} message B {}                                      | --schema-type: A, B
            a.proto | import "gone.proto"; message A { optional gone.B b = 1; }      | gone.proto is neither
            a.proto | message A { optional int32 a = }                               | a.proto:1:
            a.proto | ''                                                             | defines no message
            a.avsc  | {"type": "record"}                                             | not an Avro schema
            a.avsc  | {"type": "record", "name": "A", "fields": [{"name": "b", "type": "B"}]} | not an Avro schema
            a.avsc  | [{"type":"fixed","name":"A","size":1},{"type":"fixed","name":"B","size":1}] | --schema-type: A, B, union
            """)
    void aFaultySchemaIsNamed(String name, String text, String reason) {
        assertThatThrownBy(() -> schema(name, text))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll("--schema " + name, reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void aSchemaMayBeSavedByWindows(String charset) throws Exception {
        Path proto = Files.writeString(
                folder.resolve("A.PROTO"),
                "\uFEFFsyntax = \"proto3\"; // é\r\nmessage A { int32 a = 1; }\r\n",
                Charset.forName(charset));
        Path avsc = Files.writeString(
                folder.resolve("a.txt"), "\uFEFF{\"type\":\r\n\"int\"}\r\n", Charset.forName(charset));

        assertThat(sent(BodyCodec.ofSchema(proto, null), "{\"a\":1}")).isEqualTo("0801");
        assertThat(sent(BodyCodec.ofSchema(avsc, null), "1")).isEqualTo("02");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "000000002a"})
    void avroReadsAndKeepsItsBranches(String header) throws Exception {
        assertThat(read(avro(), ofHex(header + AVRO), ".json")).isEqualTo("""
                {"id":4611686018427387904,"note":"é","n":5.0,"price":-19.90,"st":"PAID","items":[{"sku":"a","ok":true}],\
                "m":{"k":0.1},"raw":"YWI="}""");
        assertThat(changedHex(avro(), ofHex(header + AVRO), ".json |= (.raw = \"YWM=\" | .n = 5 | tojson | fromjson)"))
                .isEqualTo(header + AVRO.replace("046162", "046163"));
    }

    @Test
    void avroTakesDefaultsAndNamedBranches() {
        assertThat(sent(avro(), "{\"id\":1,\"n\":{\"long\":5},\"price\":1.5,\"items\":[],\"m\":{},\"raw\":\"x\"}"))
                .isEqualTo("0200020a040096000000000278");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            .json.price = 0.001;  2 of them after the point
            .json.note = 1;       .note: 1 is not text
            .json.extra = 1;      no such field
            del(.json.id);        has no default
            .json.st = "GONE";    one of NEW, PAID
            """)
    void avroRefusesWhatDoesNotFit(String expression, String reason) {
        assertThatThrownBy(() -> changed(avro(), ofHex(AVRO), expression))
                .isInstanceOf(BodyException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void avroTrustsNoSize() throws Exception {
        BodyCodec nulls = schema("a.avsc", "{\"type\":\"array\",\"items\":\"null\"}");

        assertThatThrownBy(() -> read(avro(), ofHex(AVRO + "00"), ".json")).hasMessageContaining("more follows");
        assertThatThrownBy(() -> read(avro(), ofHex("02 02 feffffff07"), ".json"))
                .hasMessageContaining("ends early");
        assertThatThrownBy(() -> read(nulls, ofHex("feffffff07 00"), ".json"))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("2,000,000");
    }
}
