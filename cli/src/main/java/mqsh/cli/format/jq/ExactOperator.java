package mqsh.cli.format.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import java.util.Set;
import java.util.TreeSet;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.operators.BinaryOperator;

/** Wraps one of the library's operators, to compare and compute exactly and to enforce mqsh's limits. */
record ExactOperator(BinaryOperator original) implements BinaryOperator {
    private static final int COPIES_PER_STEP = 64;

    @Override
    public JsonNode apply(ObjectMapper mapper, JsonNode a, JsonNode b) throws JsonQueryException {
        return switch (image()) {
            case "==" -> BooleanNode.valueOf(JqOrder.compare(a, b) == 0);
            case "!=" -> BooleanNode.valueOf(JqOrder.compare(a, b) != 0);
            case "<" -> BooleanNode.valueOf(JqOrder.compare(a, b) < 0);
            case "<=" -> BooleanNode.valueOf(JqOrder.compare(a, b) <= 0);
            case ">" -> BooleanNode.valueOf(JqOrder.compare(a, b) > 0);
            case ">=" -> BooleanNode.valueOf(JqOrder.compare(a, b) >= 0);
            default -> a.isNumber() && b.isNumber() ? compute(mapper, a, b) : combine(mapper, a, b);
        };
    }

    private JsonNode compute(ObjectMapper mapper, JsonNode a, JsonNode b) throws JsonQueryException {
        return switch (image()) {
            case "+" -> Numbers.add(a, b);
            case "-" -> Numbers.subtract(a, b);
            case "*" -> Numbers.multiply(a, b);
            case "/" -> Numbers.divide(a, b);
            case "%" -> Numbers.remainder(a, b);
            default -> original.apply(mapper, a, b);
        };
    }

    private JsonNode combine(ObjectMapper mapper, JsonNode a, JsonNode b) throws JsonQueryException {
        if (image().equals("-") && a.isArray() && b.isArray()) {
            Set<JsonNode> unwanted = new TreeSet<>(JqOrder::compare);
            b.forEach(unwanted::add);
            return mapper.createArrayNode()
                    .addAll(a.valueStream()
                            .filter(one -> !unwanted.contains(one))
                            .toList());
        }
        double characters = 0;
        if (image().equals("+") && a.isTextual() && b.isTextual()) {
            characters = a.textValue().length() + (double) b.textValue().length();
        } else if (image().equals("*") && ((a.isTextual() && b.isNumber()) || (a.isNumber() && b.isTextual()))) {
            characters = Math.max(1, (a.isTextual() ? a : b).textValue().length()) * (a.isNumber() ? a : b).asDouble();
        }
        long values = a.size() + (long) b.size();
        JqBudget.requireCharacters(characters);
        JqBudget.requireValues(values);
        JqBudget.current().spend(Math.max((long) characters / Long.BYTES, values) / COPIES_PER_STEP);
        return original.apply(mapper, a, b);
    }

    @Override
    public String image() {
        return original.image();
    }
}
