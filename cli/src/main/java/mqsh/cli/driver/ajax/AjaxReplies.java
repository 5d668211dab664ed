package mqsh.cli.driver.ajax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.driver.http.WebResponse;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnexpectedException;

/**
 * Reads the Ajax servlet's answers. They look like XML, but bodies are not escaped and may hold anything, {@code
 * </response>} included. So an answer is cut only at the listener's id, which is random and known to no sender.
 */
final class AjaxReplies {
    private static final String END = "</response>";
    private static final Pattern CHARSET = Pattern.compile("(?i)charset=\"?([\\w-]+)");

    private AjaxReplies() {}

    static boolean namesMessage(WebResponse answer) {
        return text(answer).startsWith("ID:");
    }

    static List<byte[]> bodies(WebResponse answer, String id, String destination) {
        return bodies(text(answer).strip(), id, destination);
    }

    static List<byte[]> bodies(String text, String id, String destination) {
        if (!text.startsWith("<ajax-response>") || !text.endsWith("</ajax-response>")) {
            throw malformed();
        }
        Pattern start = Pattern.compile("<response id='" + id + "'(?: destination='(?:" + Pattern.quote(destination)
                + "|[^']*)')?( encoding='base64')? ?>");
        List<byte[]> bodies = new ArrayList<>();
        Matcher next = start.matcher(text);
        for (boolean found = next.find(); found; ) {
            int from = next.end();
            boolean base64 = next.group(1) != null;
            found = next.find();
            int to = text.lastIndexOf(END, found ? next.start() : text.length());
            if (to < from) {
                throw malformed();
            }
            String body = text.substring(from, to);
            try {
                bodies.add(base64 ? Base64.getDecoder().decode(body) : body.getBytes(UTF_8));
            } catch (IllegalArgumentException notBase64) {
                throw malformed();
            }
        }
        return bodies;
    }

    private static Failure malformed() {
        return new UnexpectedException(
                "the answer to a poll is no well-formed <ajax-response>. Check the servlet's path");
    }

    /** The character set of the response. The servlet sets none, so it is the one that its container chose. */
    static Charset charset(WebResponse answer) {
        Matcher named = CHARSET.matcher(answer.header("content-type").orElse(""));
        return named.find() && Charset.isSupported(named.group(1)) ? Charset.forName(named.group(1)) : UTF_8;
    }

    private static String text(WebResponse answer) {
        return new String(answer.body(), charset(answer));
    }
}
