package mqsh.cli.format.xml;

import java.io.IOException;
import java.io.StringReader;
import java.util.Locale;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.jq.InputException;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads XML. */
public final class Xml {
    private static final int MAX_DEPTH = 1000;
    private static final int MAX_ENTITY_CHARACTERS = 1_000_000;
    private static final int MAX_TAGS = 2_000_000;

    /** A parser remembers every name that it has seen, so it is renewed now and then. */
    private static final int DOCUMENTS_PER_PARSER = 1000;

    private static final ThreadLocal<Xml> OF_THREAD = ThreadLocal.withInitial(Xml::new);

    private final DocumentBuilder parser = newParser();
    private int documents;

    private Xml() {}

    public static boolean isLikely(String text) {
        return text.stripLeading().startsWith("<");
    }

    /** Throws {@link InputException} if the text is not well-formed, or needs an external entity. */
    public static Document parse(String text) {
        if (text.length() > MAX_TAGS && text.chars().filter(c -> c == '<').count() > MAX_TAGS) {
            throw new UsageException(
                    String.format(Locale.ROOT, "the XML has more than %,d tags, which is the limit", MAX_TAGS));
        }
        Xml xml = OF_THREAD.get();
        if (++xml.documents >= DOCUMENTS_PER_PARSER) {
            OF_THREAD.remove();
        }
        try {
            return xml.parser.parse(new InputSource(new StringReader(text.stripLeading())));
        } catch (SAXException | IOException e) {
            String line = e instanceof SAXParseException at ? ", line " + at.getLineNumber() : "";
            throw new InputException(
                    "cannot read the XML" + line + ": " + Causes.reason(e).replaceFirst("\\.\\s*$", ""), e);
        }
    }

    private static DocumentBuilder newParser() {
        DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
        try {
            factory.setCoalescing(true);
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
            factory.setFeature("http://apache.org/xml/features/dom/defer-node-expansion", false);
            factory.setAttribute(XMLConstants.ACCESS_EXTERNAL_DTD, "");
            factory.setAttribute("jdk.xml.maxElementDepth", MAX_DEPTH);
            factory.setAttribute("jdk.xml.totalEntitySizeLimit", MAX_ENTITY_CHARACTERS);
            DocumentBuilder parser = factory.newDocumentBuilder();
            // Without a handler the parser prints its errors. An external entity is an error, since a skipped one would
            // read as empty text.
            parser.setErrorHandler(new DefaultHandler());
            parser.setEntityResolver((publicId, systemId) -> {
                throw new SAXException("it needs an external entity, which mqsh never reads");
            });
            return parser;
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }
}
