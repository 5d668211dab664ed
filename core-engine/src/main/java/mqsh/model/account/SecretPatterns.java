package mqsh.model.account;

import java.util.regex.Pattern;

/** What counts as a secret, wherever one is hidden or left out: in errors, in history and in exported definitions. */
public final class SecretPatterns {
    /** How the name of an option, a variable, a header, a parameter or a field ends if its value is a secret. */
    public static final String NAME =
            "(?:pass(?:word|wd|code|phrase)?|pwd?|secret|token|credentials|authorization|cookie|api[-_]?key)";

    /** The value of an HTTP Authorization header. */
    public static final String HTTP_CREDENTIALS = "(?:bearer|basic)\\s.*";

    /**
     * The password in a URL's login. It skips the placeholder {@code PASSWORD@HOST} in mqsh's own advice, and a port
     * that is followed by parameters.
     */
    private static final Pattern IN_LOGIN =
            Pattern.compile("(://[^:/\\s]*+):(?!PASSWORD@HOST|\\d++[,)?/][^@\\s=]*+=)\\S*@");

    private static final String PARAMETER = "(?i)([?&;][\\w.-]*" + NAME + "=)";

    private static final Pattern IN_QUERY = Pattern.compile(PARAMETER + "[^&]*");

    /** In a sentence a URL ends at a blank, or at the bracket or quotation mark around it. */
    private static final Pattern IN_QUERY_IN_PROSE =
            Pattern.compile(PARAMETER + "[^&\\s]*?(?=[&\\s]|;[\\w.-]+=|[)'][,.:]?(?:[\\s?]|$)|$)");

    /** A whole word of a name such as {@code dest-password}, or any part of one such as {@code clientSecretValue}. */
    private static final Pattern IN_FIELD_NAME =
            Pattern.compile("(?i)(?<![a-z])" + NAME + "(?![a-z])|password|passcode|secret|token");

    private static final Pattern IN_HEADER_NAME = Pattern.compile("(?i)jwt|auth");
    private static final Pattern IN_HEADER_VALUE = Pattern.compile("(?is)\\s*" + HTTP_CREDENTIALS);

    private SecretPatterns() {}

    /** Whether a header's value may be a secret, judging by its name or by the value itself. */
    public static boolean isSecretHeader(String name, String value) {
        return isSecretField(name)
                || IN_HEADER_NAME.matcher(name).find()
                || IN_HEADER_VALUE.matcher(value).matches();
    }

    public static boolean isSecretField(String name) {
        return IN_FIELD_NAME.matcher(name).find();
    }

    /** A sentence without the password of any URL in it, and with stars for a secret in a URL's query. */
    public static String hiddenInProse(String text) {
        return IN_QUERY_IN_PROSE
                .matcher(IN_LOGIN.matcher(text).replaceAll("$1@"))
                .replaceAll("$1***");
    }

    /** A value that may be a URL, without its password and without the secrets in its query. */
    public static String removedFromUrl(String value) {
        return IN_QUERY.matcher(IN_LOGIN.matcher(value).replaceAll("$1@")).replaceAll("$1");
    }
}
