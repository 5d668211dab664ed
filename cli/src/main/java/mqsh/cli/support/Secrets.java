package mqsh.cli.support;

import static mqsh.model.account.SecretPatterns.NAME;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.model.account.SecretPatterns;

/** Finds passwords in the words of a command line, by where they stand and what they are called. */
public final class Secrets {
    /** An option or a variable whose value is the next word. */
    private static final Pattern ANNOUNCING = Pattern.compile("(?i)(?:.*[-_.]|.*(?=password))?" + NAME + "(?:-hash)?");

    private static final Pattern IN_URL = Pattern.compile("(?s)://[^:/@]*+:(?!\\d++[/\"])(.+)@");
    /** The options that take a URL. In their values a password is hidden even if the scheme or host is mistyped. */
    private static final Pattern TAKES_URL = Pattern.compile("-u|--(?:.*-)?(?:url|api)|MQSH_(?:URL|API)");

    private static final Pattern IN_MISTYPED_URL = Pattern.compile(
            "(?s)^(?:[\\w+]++:/++)?+[\\w.%-]++:((?!.*://).+(?=@)|(?<=//[\\w.%-]{1,99}:)(?![\\d$])[^@/]++$)");

    private static final Pattern ASSIGNED = Pattern.compile("(?is)" + NAME + "[\"']?\\s*[=:]\\s*(\\S.*)");

    private static final Pattern TAKES_HEADER =
            Pattern.compile("(--(?:http|connect)-header)(?:=(.*))?", Pattern.DOTALL);
    /** A header value that starts with a name. Any other may be a bare token, even if it ends in Base64's padding. */
    private static final Pattern NAMED_HEADER = Pattern.compile("\\s*+[\\w.-]++\\s*+(?::|=(?!=*+$))");

    private static final Pattern AFTER_SCHEME =
            Pattern.compile("(?is)[=:]\\s*+(" + SecretPatterns.HTTP_CREDENTIALS + ")");

    private Secrets() {}

    /**
     * The word, with the stand-in in place of any password in it.
     *
     * @param name the option or variable that the word is the value of; empty if none
     */
    public static String hidden(String name, String word, String standIn) {
        if (ANNOUNCING.matcher(name).matches() && !word.isEmpty()) {
            return standIn;
        }
        Matcher attached = TAKES_HEADER.matcher(word);
        if (attached.matches() && attached.group(2) != null) {
            return attached.group(1) + "=" + inHeader(attached.group(2), standIn);
        }
        if (TAKES_HEADER.matcher(name).matches() && !name.contains("=")) {
            return inHeader(word, standIn);
        }
        if (TAKES_URL.matcher(name).matches() && IN_MISTYPED_URL.matcher(word).find()) {
            return hide(ASSIGNED, hide(IN_MISTYPED_URL, word, standIn), standIn);
        }
        return inText(word, standIn);
    }

    private static String inHeader(String header, String standIn) {
        return NAMED_HEADER.matcher(header).lookingAt()
                ? inText(hide(AFTER_SCHEME, header, standIn), standIn)
                : standIn;
    }

    private static String inText(String word, String standIn) {
        // No login follows the last @, and searching that part would take quadratic time.
        int end = word.lastIndexOf('@') + 1;
        return hide(ASSIGNED, hide(IN_URL, word.substring(0, end), standIn) + word.substring(end), standIn);
    }

    private static String hide(Pattern pattern, String word, String standIn) {
        Matcher found = pattern.matcher(word);
        return found.find() ? word.substring(0, found.start(1)) + standIn + word.substring(found.end(1)) : word;
    }
}
