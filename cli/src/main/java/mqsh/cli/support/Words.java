package mqsh.cli.support;

import mqsh.model.account.SecretPatterns;

/** Small pieces of the sentences that mqsh prints. */
public final class Words {
    private Words() {}

    /** {@code 1 message}, {@code 2 messages}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    public static String messages(long number) {
        return count(number, "message");
    }

    /** At most so many characters, with dots in place of the rest. */
    public static String shortened(String text, int most) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most - 3)) + "...";
    }

    public static String firstSentence(String text) {
        return text.replaceFirst("(?<=\\.) +[A-Z].*", "");
    }

    /** The text as one word of a shell command that the user can paste. */
    public static String shellWord(String text) {
        return text.matches("[\\w./:=@%+,-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    /** The text without the passwords of any URLs in it. */
    public static String withoutPasswords(String text) {
        return SecretPatterns.hiddenInProse(text);
    }
}
