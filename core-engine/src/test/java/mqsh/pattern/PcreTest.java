package mqsh.pattern;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.model.version.PatternRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PcreTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ^jobs[[:digit:]]+$    ; jobs12       ; FOUND
            ^jobs[[:digit:]]+$    ; jobsd        ; NOT_FOUND
            ^{username}-          ; {username}-a ; FOUND
            ^(?P<kind>a+)-(?P=kind)$ ; aa-aa     ; FOUND
            ^(?<my_name>a)        ; a            ; FOUND
            ^[a&&b]$              ; &            ; FOUND
            ^(?!amq\\.).*         ; amq.gen      ; NOT_FOUND
            ^.$                   ; é            ; NOT_FOUND
            ^caf\\w               ; café         ; UNKNOWN
            ^a{,3}$               ; a            ; UNKNOWN
            """)
    void aPatternMeansWhatItMeansOnRabbitMq(String pattern, String name, Pcre.Search expected) {
        assertThat(Pcre.compile(pattern).search(name)).isEqualTo(expected);
    }

    @Test
    void aSearchThatWouldTakeForEverGivesUp() {
        assertThat(Pcre.compile("^(a+)+$").search("a".repeat(200) + "!")).isEqualTo(Pcre.Search.UNKNOWN);
        assertThat(Pcre.compile("(|)".repeat(200) + "(?!)").search("")).isEqualTo(Pcre.Search.UNKNOWN);
        assertThat(Pcre.compile("(?R)").search("a")).isEqualTo(Pcre.Search.UNKNOWN);
        assertThat(Pcre.compile(".*\\d.*$").search("a".repeat(254) + "1")).isEqualTo(Pcre.Search.FOUND);
    }

    @Test
    void whatCannotBeEvaluatedIsNotCalledInvalid() {
        assertThatExceptionOfType(PatternException.class)
                .isThrownBy(() -> Pcre.compile("(*UTF)a"))
                .matches(refusal -> !refusal.isInvalid());
        assertThatExceptionOfType(PatternException.class)
                .isThrownBy(() -> Pcre.compile("*.orders"))
                .matches(PatternException::isInvalid);
    }

    @Test
    void quotedTextMatchesOnlyItself() {
        String text = "a.b\\E[c]{2}-(d|e)*+?^$";
        assertThat(Pcre.compile("^" + Pcre.quote(text) + "$").isFoundIn(text)).isTrue();
        assertThat(Pcre.compile(Pcre.quote("a.b")).isFoundIn("axb")).isFalse();
    }

    @Test
    void everyMatchBeginsWithTheRequiredPrefix() {
        List<String> pieces =
                List.of("a", "b", "\\.", ".", "*", "?", "{0}", "+", "|", "$", "(?i)", "(?#c)", "\\E", "[ab]");
        Random random = new Random(1);
        for (int i = 0; i < 3000; i++) {
            String pattern = "^"
                    + random.ints(1 + i % 5, 0, pieces.size())
                            .mapToObj(pieces::get)
                            .collect(Collectors.joining());
            String prefix = Pcre.requiredPrefix(pattern);
            if (!prefix.isEmpty()
                    && PatternRules.refusalsOf(pattern).isEmpty()
                    && PatternRules.whyUnreadable(pattern) == null) {
                Pcre compiled = Pcre.compile(pattern);
                assertThat(Stream.of("", "a", "b", ".", "aa", "ab", "a.", "ba", "aab", "a.b", "Ab", "aB")
                                .filter(compiled::isFoundIn))
                        .as(pattern)
                        .allMatch(name -> name.startsWith(prefix));
            }
        }
        assertThat(Pcre.requiredPrefix("^orders\\.eu-1$")).isEqualTo("orders.eu-1");
    }
}
