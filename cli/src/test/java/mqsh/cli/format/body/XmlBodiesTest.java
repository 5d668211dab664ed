package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static mqsh.cli.format.body.Samples.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mqsh.cli.error.Failure;
import mqsh.cli.format.jq.Jq;
import mqsh.cli.format.xml.XmlLayout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XmlBodiesTest {
    private static final String ORDER = """
            <?xml version="1.0" encoding="ISO-8859-1"?>
            <order xmlns="urn:shop" xmlns:p="urn:pay" id="7" p:by="card"><id>é1</id><p:id>9</p:id>
            <div>2</div><item n="1"><![CDATA[<a>]]>b</item><item n="2">or c</item></order>""";

    private static String read(byte[] body, String expression) throws Jq.Inapplicable {
        return Samples.read(BodyCodec.declared(), message(body), expression);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '`', textBlock = """
            xpath("/order/id")                                  ~ ["é1"]
            xpath("//item")                                     ~ ["<a>b","or c"]
            xpath("/order/item[2]/text()")                      ~ ["or c"]
            xpath("//item[. = 'or c' or @n = 3]/@n")            ~ ["2"]
            xpath("/order/@id | /*/attribute::p:by")            ~ ["7","card"]
            xpath("/order/p:id"), xpath("/order/p:*")           ~ ["9","9"]
            xpath("//*:id")                                     ~ ["é1","9"]
            xpath("/s:order/x:id"; {s: "urn:shop", x: "urn:pay"}) ~ ["9"]
            xpath("/p:order"; {p: "urn:other"})                 ~ []
            xpath("//*[local-name() = 'id'][namespace-uri() = 'urn:pay']") ~ ["9"]
            xpath("count(//item) * 3 div order/div")            ~ [3]
            xpath("boolean(/order/none)"), xpath("/order/none") ~ [false]
            .json.any | xpath("/order/id")                      ~ ["é1"]
            "<a>in text</a>" | xpath("/a")                      ~ ["in text"]
            def id: xpath("/order/@id"); .headers.x = 1 | id    ~ ["7"]
            """)
    void xpathGivesTheTextOfEachMatch(String expression, String matches) throws Exception {
        // A JMS TextMessage is UTF-8 here, whatever it declares.
        for (Charset charset : List.of(ISO_8859_1, UTF_8, StandardCharsets.UTF_16)) {
            assertThat(read(ORDER.getBytes(charset), "[" + expression + "]")).isEqualTo(matches);
        }
    }

    @Test
    void aLongPathIsWithinTheParsersLimits() throws Exception {
        assertThat(read(
                        ("<a>".repeat(50) + "x" + "</a>".repeat(50)).getBytes(UTF_8),
                        "xpath(\"" + "/a".repeat(50) + "\")"))
                .isEqualTo("x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"id\": 1}", "plain"})
    void otherBodiesHaveNoMatch(String body) throws Exception {
        assertThat(read(body.getBytes(UTF_8), "[xpath(\"/a\")]")).isEqualTo("[]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/a[", "no-such(1)", "/a[. = $x]", ""})
    void aFaultyPathStopsTheCommand(String path) {
        assertThatThrownBy(() -> read("<a/>".getBytes(UTF_8), "try xpath(\"" + path + "\")"))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("XPath");
    }

    @Test
    void noFileIsReadAndNothingExpandsWithoutEnd(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("entities"), "<!ENTITY e 'from the file'>");
        StringBuilder laughs = new StringBuilder("<!ENTITY e0 'ha'>");
        for (int i = 1; i < 10; i++) {
            laughs.append("<!ENTITY e" + i + " '" + ("&e" + (i - 1) + ";").repeat(10) + "'>");
        }

        assertThat(read(
                        ("<!DOCTYPE a SYSTEM '" + file.toUri() + "' [<!ENTITY e 'own'>]><a>&e;</a>").getBytes(UTF_8),
                        "xpath(\"/a\")"))
                .isEqualTo("own");
        for (String body : List.of(
                "<!DOCTYPE a [<!ENTITY e SYSTEM '" + file.toUri() + "'>]><a>&e;</a>",
                "<!DOCTYPE a [<!ENTITY % p SYSTEM '" + file.toUri() + "'> %p;]><a>&e;</a>",
                "<!DOCTYPE a [" + laughs + "]><a>&e9;</a>",
                "<a>".repeat(5000) + "</a>".repeat(5000),
                "<a><b></a>")) {
            assertThatThrownBy(() -> read(body.getBytes(UTF_8), "xpath(\"/a\")"))
                    .isInstanceOf(Jq.Inapplicable.class)
                    .hasMessageContaining("cannot read the XML");
        }
    }

    @Test
    void indentingChangesOnlyTheSpaceBetweenTags() {
        assertThat(
                        XmlLayout.indented(
                                "<?xml version='1.0'?><a z='>' b=\"1\"><!-- <c> --> <b> x </b><c><d/></c><p>a <i>b</i></p><e></e></a>"))
                .isEqualTo("""
                <?xml version='1.0'?>
                <a z='>' b="1">
                  <!-- <c> -->
                  <b> x </b>
                  <c>
                    <d/>
                  </c>
                  <p>a <i>b</i></p>
                  <e></e>
                </a>""");
        assertThat(XmlLayout.indented("<a><b></a>")).isEqualTo("<a><b></a>");
    }
}
