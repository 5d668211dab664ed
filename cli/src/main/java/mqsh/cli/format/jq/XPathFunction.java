package mqsh.cli.format.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.xml.Xml;
import mqsh.cli.format.xml.XmlPath;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Function;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Version;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.path.Path;
import org.w3c.dom.Document;

/**
 * {@code xpath(PATH)} and {@code xpath(PATH; NAMESPACES)}. It searches its input if that is text, and otherwise the XML
 * that the whole expression's input holds.
 */
final class XPathFunction implements Function {
    /** The variable that holds the whole expression's input. Its name has a space, so no expression can refer to it. */
    static final String ROOT = "whole input";

    private static final int MOST_REMEMBERED = 100;

    private final ThreadLocal<Map<List<JsonNode>, XmlPath>> compiled = ThreadLocal.withInitial(HashMap::new);

    @Override
    public void apply(
            Scope scope, List<Expression> arguments, JsonNode input, Path path, PathOutput output, Version version)
            throws JsonQueryException {
        arguments.get(0).apply(scope, input, source -> {
            if (arguments.size() == 1) {
                search(compile(source, JsonNodeFactory.instance.objectNode()), scope, input, output);
            } else {
                arguments.get(1).apply(scope, input, names -> search(compile(source, names), scope, input, output));
            }
        });
    }

    private XmlPath compile(JsonNode source, JsonNode namespaces) {
        if (!source.isTextual() || !namespaces.isObject()) {
            throw new UsageException("write xpath(\"/order/id\"), or xpath(\"/o:order/o:id\"; {o: \"urn:orders\"})");
        }
        Map<List<JsonNode>, XmlPath> known = compiled.get();
        if (known.size() > MOST_REMEMBERED) {
            known.clear();
        }
        return known.computeIfAbsent(List.of(source, namespaces), unused -> {
            Map<String, String> prefixes = new HashMap<>();
            namespaces.forEachEntry((prefix, uri) -> prefixes.put(prefix, uri.asText()));
            return new XmlPath(source.textValue(), prefixes);
        });
    }

    private static void search(XmlPath path, Scope scope, JsonNode input, PathOutput output) throws JsonQueryException {
        Document document = null;
        if (input.isTextual()) {
            document = Xml.isLikely(input.textValue()) ? Xml.parse(input.textValue()) : null;
        } else if (scope.getValue(ROOT) instanceof Jq.HoldsXml root) {
            document = root.xml();
        }
        for (Object match : document == null ? List.of() : path.evaluate(document)) {
            JqBudget.current().spend(1);
            output.emit(value(match), null);
        }
    }

    private static JsonNode value(Object match) {
        if (match instanceof Double number) {
            return number.isNaN() ? NullNode.getInstance() : Numbers.approximate(number);
        }
        return match instanceof Boolean flag ? BooleanNode.valueOf(flag) : TextNode.valueOf(match.toString());
    }
}
