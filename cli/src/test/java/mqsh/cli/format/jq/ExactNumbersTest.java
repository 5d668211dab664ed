package mqsh.cli.format.jq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** jq against BigInteger and BigDecimal, on numbers so close together that a double cannot tell them apart. */
class ExactNumbersTest {
    private static String jq(String expression, Object json) throws Jq.Inapplicable {
        return Jq.compile(expression).text(JsonValues.read(json.toString().getBytes(UTF_8)));
    }

    private static String array(Stream<?> values) {
        return values.map(Object::toString).collect(Collectors.joining(",", "[", "]"));
    }

    @Provide
    Arbitrary<BigInteger> wholes() {
        return Combinators.combine(
                        Arbitraries.of(
                                BigInteger.ZERO,
                                BigInteger.ONE.shiftLeft(31),
                                BigInteger.ONE.shiftLeft(53),
                                new BigInteger("1234567890123456789"),
                                BigInteger.ONE.shiftLeft(63),
                                BigInteger.ONE.shiftLeft(64),
                                BigInteger.TEN.pow(30)),
                        Arbitraries.integers().between(-3, 3),
                        Arbitraries.of(1, -1))
                .as((base, offset, sign) -> base.add(BigInteger.valueOf(offset)).multiply(BigInteger.valueOf(sign)));
    }

    @Provide
    Arbitrary<List<BigInteger>> lists() {
        return wholes().list().ofMinSize(1).ofMaxSize(20);
    }

    @Provide
    Arbitrary<BigDecimal> decimals() {
        return Combinators.combine(wholes(), Arbitraries.integers().between(-2, 20))
                .as(BigDecimal::new);
    }

    @Property(tries = 400, seed = "1")
    void comparisonsAreExactWithALiteralAsWithAField(@ForAll("decimals") BigDecimal a, @ForAll("decimals") BigDecimal b)
            throws Exception {
        int order = a.compareTo(b);
        String expected = array(Stream.of(order == 0, order != 0, order < 0, order <= 0, order > 0, order >= 0));

        for (String right : List.of(".[1]", b.toString())) {
            assertThat(jq(
                            "[.[0] == X, .[0] != X, .[0] < X, .[0] <= X, .[0] > X, .[0] >= X]".replace("X", right),
                            List.of(a, b)))
                    .isEqualTo(expected);
        }
    }

    @Property(tries = 400, seed = "2")
    void arithmeticOnWholeNumbersIsExact(@ForAll("wholes") BigInteger a, @ForAll("wholes") BigInteger b)
            throws Exception {
        assertThat(jq(
                        ". as [$a, $b] | [$a + $b, $a - $b, $a * $b, -$a, ($a | length, floor, ceil, round), pow($a; 2), add]",
                        List.of(a, b)))
                .isEqualTo(array(Stream.of(
                        a.add(b), a.subtract(b), a.multiply(b), a.negate(), a.abs(), a, a, a, a.pow(2), a.add(b))));
        assertThat(jq(".[0] as $a | [range($a; $a + 2)], (.[0] += 1 | .[0])", List.of(a)))
                .isEqualTo(array(Stream.of(a, a.add(BigInteger.ONE))) + " " + a.add(BigInteger.ONE));
        if (b.signum() != 0) {
            assertThat(jq(". as [$a, $b] | [$a % $b, ($a / $b | floor), $a / $b * $b]", List.of(a, b)))
                    .isEqualTo(array(Stream.of(
                            a.remainder(b), new BigDecimal(a).divide(new BigDecimal(b), 0, RoundingMode.FLOOR), a)));
        }
    }

    @Property(tries = 300, seed = "3")
    void arithmeticOnDecimalsIsExact(@ForAll("decimals") BigDecimal a, @ForAll("decimals") BigDecimal b)
            throws Exception {
        assertThat(jq(".[0] + .[1], .[0] - .[1], .[0] * .[1]", List.of(a, b)).split(" "))
                .extracting(BigDecimal::new)
                .usingElementComparator(BigDecimal::compareTo)
                .containsExactly(a.add(b), a.subtract(b), a.multiply(b));
    }

    @Property(tries = 200, seed = "4")
    void sortingAndGroupingAreExact(@ForAll("lists") List<BigInteger> list) throws Exception {
        List<BigInteger> distinct = list.stream().distinct().sorted().toList();

        assertThat(jq("sort", list)).isEqualTo(array(list.stream().sorted()));
        assertThat(jq("map({id: .}) | sort_by(.id) | map(.id)", list))
                .isEqualTo(array(list.stream().sorted()));
        assertThat(jq("unique", list)).isEqualTo(array(distinct.stream()));
        assertThat(jq("group_by([.]) | map(length)", list))
                .isEqualTo(array(distinct.stream().map(one -> Collections.frequency(list, one))));
        assertThat(jq("min, max", list)).isEqualTo(Collections.min(list) + " " + Collections.max(list));
    }

    @Property(tries = 300, seed = "5")
    void searchingIsExact(@ForAll("lists") List<BigInteger> list, @ForAll("wholes") BigInteger one) throws Exception {
        boolean found = list.contains(one);

        assertThat(jq(
                        "[contains([X]), (. as $all | [X] | inside($all)), any(. == X), ({a: .} | contains({a: [X]}))]"
                                .replace("X", one.toString()),
                        list))
                .isEqualTo(array(Stream.of(found, found, found, found)));
        assertThat(jq("index(X) // -1, rindex(X) // -1, (indices(X) | length)".replace("X", one.toString()), list))
                .isEqualTo(list.indexOf(one) + " " + list.lastIndexOf(one) + " " + Collections.frequency(list, one));
        assertThat(jq(". - [" + one + "]", list)).isEqualTo(array(list.stream().filter(other -> !other.equals(one))));
    }

    @Property(tries = 100, seed = "6")
    void textBecomesTheSameNumber(@ForAll("wholes") BigInteger number) throws Exception {
        assertThat(jq("[tonumber, fromjson]", "\"" + number + "\"")).isEqualTo(array(Stream.of(number, number)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.50",
                "1.0",
                "-0",
                "-0.0",
                "1e2",
                "1E+400",
                "0.00000001",
                "0.1234567890123456789012",
                "9223372036854775808",
                "123456789012345678901234567890",
                "1e99999999999"
            })
    void aNumberThatPassesThroughKeepsItsDigits(String number) throws Exception {
        assertThat(jq(
                                "., tostring, tojson, tonumber, \"\\(.)\", @text, (tojson | fromjson), ([.] | @csv, @tsv, @sh, join(\",\"))",
                                number)
                        .split(" "))
                .containsOnly(number);
        assertThat(jq("{a: [.]}", number)).isEqualTo("{\"a\":[" + number + "]}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            0.1 + 0.2                          => 0.3
            1 / 3                              => 0.3333333333333333
            1 / 3 * 3 == 1.0                   => true
            2 | sqrt                           => 1.4142135623730951
            (16 | sqrt) == 4                   => true
            -2.5 | round, floor, ceil          => -3 -3 -2
            64 | exp2                          => 18446744073709551616
            pow(2; -1), pow(4; 0.5)            => 0.5 2
            [range(1; 0; -0.5)]                => [1,0.5]
            [nan < 0, infinite > 1e400]        => [true,true]
            [range(1; 3000) | 1 / .] | add | floor => 8
            """)
    void everydayArithmetic(String expression, String expected) throws Exception {
        assertThat(jq(expression, "null")).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1e999999999 + 1",
                "pow(10; 5000)",
                "1e999 * 10",
                "1234567890123456789 + (2 | sqrt)",
                "1e60 | sqrt",
                "[9007199254740993] | .[[9007199254740992]]"
            })
    void whatCannotBeExactIsAnError(String expression) {
        assertThatThrownBy(() -> jq(expression, "null")).isInstanceOf(Jq.Inapplicable.class);
    }
}
