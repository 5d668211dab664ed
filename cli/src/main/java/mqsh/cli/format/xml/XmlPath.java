package mqsh.cli.format.xml;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.namespace.NamespaceContext;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathExpression;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathFactoryConfigurationException;
import javax.xml.xpath.XPathNodes;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;
import org.w3c.dom.Node;

/**
 * An XPath 1.0 expression whose names match as the document writes them, so that a default namespace hides nothing. A
 * prefix that the user has bound matches by its namespace instead, and {@code *:name} in any. For one thread.
 */
public final class XmlPath {
    private static final String NAME = "[\\p{L}_][\\p{L}\\p{M}\\p{N}_.\\-]*+";

    private static final Pattern TOKEN = Pattern.compile("(?:(?<prefix>" + NAME + "|\\*):(?!:))?(?<local>" + NAME
            + "|\\*)(?<call>\\s*(?:\\(|::))?|\"[^\"]*\"|'[^']*'|[\\d.]+|\\S");

    static {
        // Each name is rewritten to several operators, and the JDK allows only 100. In Java 17 only system properties
        // raise that.
        System.setProperty("jdk.xml.xpathExprOpLimit", "2000");
        System.setProperty("jdk.xml.xpathExprGrpLimit", "100");
    }

    private final String source;
    private final XPathExpression compiled;

    /** Throws {@link UsageException} for a faulty expression. */
    public XmlPath(String source, Map<String, String> namespaces) {
        this.source = source;
        try {
            XPathFactory factory = XPathFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            XPath xpath = factory.newXPath();
            xpath.setNamespaceContext(new Prefixes(namespaces));
            compiled = xpath.compile(withNamesAsWritten(namespaces.keySet()));
        } catch (XPathExpressionException | XPathFactoryConfigurationException | RuntimeException e) {
            throw faulty(e);
        }
    }

    /** The text of each node that matches, or the one String, Double or Boolean that the expression computes. */
    public List<Object> evaluate(Document document) {
        try {
            Object result = compiled.evaluateExpression(document).value();
            if (!(result instanceof XPathNodes nodes)) {
                return List.of(result);
            }
            List<Object> texts = new ArrayList<>();
            for (Node node : nodes) {
                texts.add((node instanceof Document whole ? whole.getDocumentElement() : node).getTextContent());
            }
            return texts;
        } catch (XPathExpressionException | RuntimeException e) {
            throw faulty(e);
        }
    }

    private Failure faulty(Exception e) {
        return new UsageException("'" + source + "' is not an XPath 1.0 expression: " + Causes.reason(e), e);
    }

    /** By the rules of XPath 1.0, 3.7: after an operand, a name or a star is an operator. */
    private String withNamesAsWritten(Set<String> bound) {
        StringBuilder path = new StringBuilder();
        boolean afterOperand = false;
        Matcher token = TOKEN.matcher(source);
        while (token.find()) {
            String text = token.group();
            if (token.group("local") == null) {
                afterOperand = "\"').]".indexOf(text.charAt(0)) >= 0 || Character.isDigit(text.charAt(0));
                if (text.equals("$")) {
                    throw new IllegalArgumentException("it has no variables. Put jq's into the text, as \\($name)");
                }
            } else {
                afterOperand = !afterOperand && token.group("call") == null;
                text = afterOperand ? nameTest(token.group("prefix"), token.group("local"), bound) : text;
            }
            token.appendReplacement(path, Matcher.quoteReplacement(text));
        }
        return token.appendTail(path).toString();
    }

    private static String nameTest(@Nullable String prefix, String local, Set<String> bound) {
        String name = prefix == null ? local : prefix + ":" + local;
        if (prefix != null && bound.contains(prefix)) {
            return name;
        }
        boolean anyPrefix = "*".equals(prefix);
        if (local.equals("*")) {
            return prefix == null || anyPrefix ? "*" : "*[starts-with(name(),'" + prefix + ":')]";
        }
        return anyPrefix ? "*[local-name()='" + local + "']" : "*[name()='" + name + "']";
    }

    private record Prefixes(Map<String, String> namespaces) implements NamespaceContext {
        @Override
        public String getNamespaceURI(String prefix) {
            return namespaces.getOrDefault(prefix, XMLConstants.NULL_NS_URI);
        }

        @Override
        public @Nullable String getPrefix(String namespace) {
            return null;
        }

        @Override
        public Iterator<String> getPrefixes(String namespace) {
            return Collections.emptyIterator();
        }
    }
}
