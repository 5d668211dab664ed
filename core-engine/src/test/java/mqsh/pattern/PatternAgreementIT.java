package mqsh.pattern;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated patterns, beside the regular expressions of the Erlang that each real node runs on. */
class PatternAgreementIT {
    private static final int PATTERNS = Integer.getInteger("patterns", 3_000);

    private static final List<String> NAMES = List.of(
            "", "a", "A", "ab", "aab", "abab", "b.a", "a1", "a-b_1", "{a}", "a{2}", "a b", "a\n", "a\nb", "é", "Éa",
            "]", "&");

    private static final List<String> ATOMS = words("""
            a a a b b A 1 . - _ é & ] } { {a} {username} ^ $ \\d \\D \\w \\W \\s \\h \\v \\N \\b \\B \\A \\z \\Z \\K \\. \\- \\n
            \\x61 \\x{62} \\141 \\0 \\cJ \\Qa.\\E \\E \\y \\1 \\2 \\g1 \\g{-1} \\k<n> (?P=n) (?1) (?&n) (?i) (?-i) (?x) (?s) (?m)
            (?U) (?#c) \\pL \\p{Lu} \\P{Nd} [ab] [^a] [a-z] [A-Z_] []a] [^]] [a-] [\\w.] [\\d-z] [a&&b] [a[b] [é] [[:digit:]]
            [[:alpha:]_] [^[:upper:]] [[:^lower:]] [[:punct:]] [[:word:]-] [:alpha:] [[:nope:]] [b-a] [\\Q]\\E] [ ( )""");

    private static final List<String> OPENINGS =
            words("( ( ( (?: (?> (?= (?! (?<= (?<! (?P<n> (?<m> (?'k' (?i: (?| (?(1) (?(?=a)");

    private static final List<String> QUANTIFIERS =
            words("* + ? * + ? *? +? ?? *+ ++ {2} {1,} {0,2} {1,2}? {,2} {2,1}");

    /** For each line of patterns: a letter for each name, or E if the pattern is refused. */
    private static final String ERLANG = """
            {ok, Text} = file:read_file("%s"),
            [First | Lines] = binary:split(Text, <<"\\n">>, [global, trim]),
            Names = [binary:decode_hex(N) || N <- binary:split(First, <<",">>, [global])],
            Answer = fun({error, _}) -> "E";
                        ({ok, P}) -> [case catch re:run(N, P, [{capture, none}, report_errors]) of
                                          match -> $y; nomatch -> $n; _ -> $? end || N <- Names] end,
            ok = file:write_file("%s", [[Answer(re:compile(binary:decode_hex(L))), "\\n"] || L <- Lines]),
            hd(re:split(re:version(), "[.]")).""";

    @ParameterizedTest
    @ValueSource(strings = {"4.3", "4.0", "3.10"})
    void aPatternFindsWhatItFindsOnRabbitMq(String series, @TempDir Path folder)
            throws IOException, InterruptedException {
        Random random = new Random(Long.getLong("seed", 13));
        List<String> patterns =
                Stream.generate(() -> pattern(random, 2)).limit(PATTERNS).toList();
        List<String> lines =
                new ArrayList<>(patterns.stream().map(PatternAgreementIT::hex).toList());
        lines.add(0, NAMES.stream().map(PatternAgreementIT::hex).collect(Collectors.joining(",")));
        Path questions = Files.write(folder.resolve("questions"), lines);
        Path answers = folder.resolve("answers");

        String library = RabbitMq.node(series).ctl("eval", ERLANG.formatted(questions, answers));

        PcreDialect dialect = library.contains("\"8\"") ? PcreDialect.PCRE1 : PcreDialect.PCRE2;
        List<String> theirs = Files.readAllLines(answers);
        List<String> differences = new ArrayList<>();
        for (int i = 0; i < patterns.size(); i++) {
            String ours = answer(patterns.get(i), dialect);
            if (!agree(patterns.get(i), ours, theirs.get(i))) {
                differences.add("%s  ours %s, theirs %s%n".formatted(patterns.get(i), ours, theirs.get(i)));
            }
        }
        assertThat(differences).isEmpty();
        assertThat(theirs).filteredOn(answer -> answer.contains("y")).hasSizeGreaterThan(PATTERNS / 5);
    }

    /** PCRE refuses a look behind or a recursion by rules of its own, which no name's match depends on. */
    private static boolean agree(String pattern, String ours, String theirs) {
        if (theirs.equals("E") && pattern.matches(".*\\(\\?(<[=!]|1\\)|&).*")) {
            return true;
        }
        return theirs.contains("?") || theirs.matches(ours.replace('?', '.'));
    }

    private static String answer(String pattern, PcreDialect dialect) {
        try {
            PatternParser.Program program = new PatternParser(Pcre.bytesOf(pattern), dialect).parse();
            return NAMES.stream()
                    .map(name -> switch (MatchAttempt.search(program, Pcre.bytesOf(name))) {
                        case FOUND -> "y";
                        case NOT_FOUND -> "n";
                        case UNKNOWN -> "?";
                    })
                    .collect(Collectors.joining());
        } catch (PatternException e) {
            return e.isInvalid() ? "E" : ".*";
        }
    }

    private static String pattern(Random random, int depth) {
        StringBuilder pattern = new StringBuilder();
        for (int parts = 1 + random.nextInt(3); parts > 0; parts--) {
            pattern.append(
                    depth > 0 && random.nextInt(4) == 0
                            ? any(random, OPENINGS) + pattern(random, depth - 1) + ")"
                            : any(random, ATOMS));
            pattern.append(random.nextInt(4) == 0 ? any(random, QUANTIFIERS) : "");
            pattern.append(random.nextInt(8) == 0 ? "|" : "");
        }
        return pattern.toString();
    }

    private static String any(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }

    private static String hex(String text) {
        return HexFormat.of().formatHex(text.getBytes(UTF_8));
    }
}
