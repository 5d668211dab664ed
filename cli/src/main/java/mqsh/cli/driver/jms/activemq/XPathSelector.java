package mqsh.cli.driver.jms.activemq;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UsageException;
import org.apache.activemq.command.Message;
import org.apache.activemq.filter.XPathExpression;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Evaluates XPATH selectors. ActiveMQ's client parses every selector and needs such a class, but only the broker ships
 * one. A faulty expression is an error here, because the broker would silently match nothing.
 */
public final class XPathSelector implements XPathExpression.XPathEvaluator {
    private final javax.xml.xpath.XPathExpression expression;
    private final DocumentBuilder parser;

    public XPathSelector(String expression, DocumentBuilder parser) {
        try {
            this.expression = XPathFactory.newInstance().newXPath().compile(expression);
        } catch (XPathExpressionException e) {
            throw new UsageException("--selector has a faulty XPATH expression: " + Causes.reason(e));
        }
        this.parser = parser;
        parser.setErrorHandler(new DefaultHandler()); // Otherwise it prints each body that is not XML.
    }

    static void install() {
        System.setProperty("org.apache.activemq.XPathEvaluatorClassName", XPathSelector.class.getName());
    }

    @Override
    public boolean evaluate(Message message) throws JMSException {
        InputSource body;
        if (message instanceof TextMessage text && text.getText() != null) {
            body = new InputSource(new StringReader(text.getText()));
        } else if (message instanceof BytesMessage bytes && bytes.getBodyLength() > 0) {
            body = new InputSource(new ByteArrayInputStream(bytes.getBody(byte[].class)));
        } else {
            return false;
        }
        try {
            synchronized (parser) {
                return (Boolean) expression.evaluate(parser.parse(body), XPathConstants.BOOLEAN);
            }
        } catch (IOException | SAXException | XPathExpressionException notXml) {
            return false;
        }
    }
}
