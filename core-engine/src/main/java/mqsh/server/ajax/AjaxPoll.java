package mqsh.server.ajax;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import mqsh.model.Message;
import mqsh.model.Utf8;

/**
 * One poll and its answer. Pages expect an XML body to arrive as elements, so well-formed XML is included unchanged.
 * Any other body is escaped or Base64-encoded, so that no body can break the response or look like a second message.
 */
final class AjaxPoll {
    private static final long MAX_TIMEOUT_MILLIS = 25_000;
    private static final int MAX_MESSAGES = 100;
    private static final int ENOUGH_CHARACTERS = 1 << 20;
    private static final XMLInputFactory XML = XMLInputFactory.newDefaultFactory();

    static {
        XML.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    }

    final long timeoutMillis;
    final List<Long> tags = new ArrayList<>();

    /** The memory that its copies of large bodies take. */
    long largeBytes;

    private final AjaxCall call;
    private final long maxMessages;
    private final boolean encodesAll;
    private final StringBuilder responses = new StringBuilder();

    AjaxPoll(AjaxCall call, AjaxForm form) {
        this.call = call;
        this.timeoutMillis = form.number("timeout", MAX_TIMEOUT_MILLIS);
        this.maxMessages = form.number("max", MAX_MESSAGES);
        this.encodesAll = "base64".equals(form.fields().get("encoding"));
    }

    boolean hasRoom() {
        return tags.size() < maxMessages && responses.length() < ENOUGH_CHARACTERS && call.isOpen();
    }

    void add(AjaxForm.Operation listener, long tag, Message message) {
        tags.add(tag);
        responses.append("<response id='" + escape(listener.message()).replace("'", "&#39;") + "' destination='"
                + escape(listener.destination()).replace("'", "&#39;") + "'");
        String text = encodesAll ? null : Utf8.decodeOrNull(message.body());
        if (text == null || !text.chars().allMatch(AjaxPoll::isXmlCharacter)) {
            responses.append(" encoding='base64' >").append(Base64.getEncoder().encodeToString(message.body()));
        } else {
            responses.append(" >").append(isElements(text) ? text : escape(text));
        }
        responses.append("</response>\n");
    }

    /** Empties the response, because its messages are being requeued. */
    void forget() {
        tags.clear();
        responses.setLength(0);
    }

    void answer(Consumer<Boolean> written) {
        call.answer("text/xml", "<ajax-response>\n" + responses + "</ajax-response>\n", written);
    }

    private static boolean isElements(String text) {
        if (!text.stripLeading().startsWith("<") || text.contains("<response")) {
            return false;
        }
        try {
            XMLStreamReader reader = XML.createXMLStreamReader(new StringReader("<response>" + text + "</response>"));
            while (reader.hasNext()) {
                reader.next();
            }
            return true;
        } catch (XMLStreamException notWellFormed) {
            return false;
        }
    }

    private static boolean isXmlCharacter(int character) {
        return character >= ' ' ? character < 0xFFFE : character == '\t' || character == '\n' || character == '\r';
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\r", "&#13;");
    }
}
