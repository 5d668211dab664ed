package mqsh.cli.format.jq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.thisptr.jackson.jq.BuiltinFunctionLoader;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Function;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.misc.JsonNodeUtils;

/** The library's built-in functions, with replacements for those that would round a number or ignore mqsh's limits. */
final class Builtins {
    private interface OfInput {
        JsonNode apply(JsonNode input) throws JsonQueryException;
    }

    private interface OfInputAndValue {
        JsonNode apply(JsonNode input, JsonNode value) throws JsonQueryException;
    }

    private record Keyed(JsonNode key, JsonNode value) {}

    private final Scope scope = Scope.newEmptyScope();

    private Builtins() {}

    static Scope scope() {
        Builtins builtins = new Builtins();
        BuiltinFunctionLoader.getInstance().loadFunctions(Versions.JQ_1_6, builtins.scope);
        builtins.scope.getLocalFunctions().values().forEach(Rewriter::builtIn);
        builtins.replaceConversions();
        builtins.replaceArithmetic();
        builtins.replaceSorting();
        builtins.replaceSearching();
        Function xpath = new XPathFunction();
        builtins.scope.addFunction("xpath", 1, xpath);
        builtins.scope.addFunction("xpath", 2, xpath);
        return builtins.scope;
    }

    private void replaceConversions() {
        replace("tonumber", JsonNode::isTextual, Builtins::number);
        replace("fromjson", JsonNode::isTextual, Builtins::parsed);
        replace("tojson", input -> true, input -> TextNode.valueOf(JsonValues.json(input)));
        replace("tostring", input -> true, input -> TextNode.valueOf(JsonValues.text(input)));
        // The library's versions take several steps for each character, and damage characters beyond 16 bits.
        scope.addFunction("ascii_downcase", 0, shifting("ascii_downcase", 'A', 'a'));
        scope.addFunction("ascii_upcase", 0, shifting("ascii_upcase", 'a', 'A'));
    }

    private void replaceArithmetic() {
        replace("length", JsonNode::isNumber, number -> Numbers.signum(number) < 0 ? Numbers.negate(number) : number);
        replace("floor", JsonNode::isNumber, number -> Numbers.round(number, RoundingMode.FLOOR));
        replace("ceil", JsonNode::isNumber, number -> Numbers.round(number, RoundingMode.CEILING));
        replace("round", JsonNode::isNumber, number -> Numbers.round(number, RoundingMode.HALF_UP));
        for (String name : List.of("sqrt", "cbrt", "exp", "expm1", "sinh", "cosh")) {
            Function original = scope.getFunction(name, 0);
            scope.addFunction(
                    name,
                    0,
                    (caller, arguments, input, path, output, version) -> original.apply(
                            caller,
                            arguments,
                            input,
                            path,
                            (result, at) -> output.emit(Numbers.approximate(result.doubleValue()), null),
                            version));
        }
        replace("exp2", JsonNode::isNumber, number -> Numbers.power(IntNode.valueOf(2), number));
        replace("exp10", JsonNode::isNumber, number -> Numbers.power(IntNode.valueOf(10), number));
        scope.addFunction("pow", 2, (caller, arguments, input, path, output, version) -> {
            for (List<JsonNode> values : numbers("pow", caller, arguments, input)) {
                output.emit(Numbers.power(values.get(0), values.get(1)), null);
            }
        });
        for (int arity = 1; arity <= 3; arity++) {
            scope.addFunction("range", arity, (caller, arguments, input, path, output, version) -> {
                for (List<JsonNode> values : numbers("range", caller, arguments, input)) {
                    range(values, output);
                }
            });
        }
    }

    private void replaceSorting() {
        sorting("sort_by", sorted -> array(sorted.stream().map(Keyed::value).toList()));
        sorting(
                "min_by",
                sorted -> sorted.isEmpty()
                        ? NullNode.getInstance()
                        : sorted.get(0).value());
        sorting(
                "max_by",
                sorted -> sorted.isEmpty()
                        ? NullNode.getInstance()
                        : sorted.get(sorted.size() - 1).value());
        sorting("group_by", Builtins::groups);
    }

    private void replaceSearching() {
        scope.addFunction("_match_impl", 3, new TimedRegex(scope.getFunction("_match_impl", 3), 1));
        scope.addFunction("_sub_impl", 3, new TimedRegex(scope.getFunction("_sub_impl", 3), 2));
        searching("indices", (array, sought) -> indices(array, sought));
        searching(
                "index",
                (array, sought) ->
                        JsonNodeUtils.nullToNullNode(indices(array, sought).get(0)));
        searching("rindex", (array, sought) -> {
            JsonNode found = indices(array, sought);
            return JsonNodeUtils.nullToNullNode(found.get(found.size() - 1));
        });
        scope.addFunction("contains", 1, withValue((whole, part) -> {
            if (whole.getNodeType() != part.getNodeType()) {
                throw new JsonQueryException("%s and %s cannot have their containment checked", whole, part);
            }
            return BooleanNode.valueOf(JqOrder.contains(whole, part));
        }));
    }

    private void replace(String name, Predicate<JsonNode> inputs, OfInput own) {
        replace(
                name,
                0,
                inputs,
                (caller, arguments, input, path, output, version) -> output.emit(own.apply(input), null));
    }

    /** Replaces a function for the inputs that match. The library's version still handles the others. */
    private void replace(String name, int arity, Predicate<JsonNode> inputs, Function own) {
        Function original = scope.getFunction(name, arity);
        scope.addFunction(
                name,
                arity,
                (caller, arguments, input, path, output, version) ->
                        (inputs.test(input) ? own : original).apply(caller, arguments, input, path, output, version));
    }

    private void searching(String name, OfInputAndValue own) {
        replace(name, 1, JsonNode::isArray, withValue(own));
    }

    private void sorting(String name, java.util.function.Function<List<Keyed>, JsonNode> result) {
        replace(name, 1, JsonNode::isArray, (caller, arguments, input, path, output, version) -> {
            List<Keyed> keyed = new ArrayList<>();
            for (JsonNode value : input) {
                List<JsonNode> keys = all(arguments.get(0), caller, value);
                keyed.add(new Keyed(array(keys), value));
            }
            keyed.sort((a, b) -> JqOrder.compare(a.key(), b.key()));
            output.emit(result.apply(keyed), null);
        });
    }

    private static Function withValue(OfInputAndValue own) {
        return (caller, arguments, input, path, output, version) ->
                arguments.get(0).apply(caller, input, value -> output.emit(own.apply(input, value), null));
    }

    private static Function shifting(String name, char from, char to) {
        return (caller, arguments, input, path, output, version) -> {
            if (!input.isTextual()) {
                throw new JsonQueryException("%s needs a string, not %s", name, input);
            }
            char[] text = input.textValue().toCharArray();
            for (int i = 0; i < text.length; i++) {
                if (text[i] >= from && text[i] <= from + ('z' - 'a')) {
                    text[i] = (char) (text[i] - from + to);
                }
            }
            output.emit(TextNode.valueOf(new String(text)), null);
        };
    }

    private static JsonNode number(JsonNode text) throws JsonQueryException {
        try {
            return Numbers.parse(text.textValue().strip());
        } catch (NumberFormatException e) {
            throw new JsonQueryException("%s cannot be parsed as a number", text);
        }
    }

    private static JsonNode parsed(JsonNode text) throws JsonQueryException {
        JsonNode value = JsonValues.read(text.textValue().getBytes(UTF_8));
        if (value == null) {
            throw new JsonQueryException("%s cannot be parsed as JSON", text);
        }
        return value;
    }

    private static void range(List<JsonNode> values, PathOutput output) throws JsonQueryException {
        JsonNode next = values.size() == 1 ? IntNode.valueOf(0) : values.get(0);
        JsonNode end = values.get(values.size() == 1 ? 0 : 1);
        JsonNode step = values.size() == 3 ? values.get(2) : IntNode.valueOf(1);
        int direction = Numbers.signum(step);
        JqBudget budget = JqBudget.current();
        for (; Numbers.compare(end, next) * direction > 0; next = Numbers.add(next, step)) {
            budget.spend(1);
            output.emit(next, null);
        }
    }

    private static JsonNode groups(List<Keyed> sorted) {
        ArrayNode groups = array(List.of());
        ArrayNode group = groups;
        for (int i = 0; i < sorted.size(); i++) {
            if (i == 0 || JqOrder.compare(sorted.get(i - 1).key(), sorted.get(i).key()) != 0) {
                group = groups.addArray();
            }
            group.add(sorted.get(i).value());
        }
        return groups;
    }

    private static JsonNode indices(JsonNode array, JsonNode sought) {
        return JqOrder.indices(array, sought.isArray() ? sought : array(List.of(sought)));
    }

    /** Every combination of the arguments' values. */
    private static List<List<JsonNode>> numbers(String name, Scope caller, List<Expression> arguments, JsonNode input)
            throws JsonQueryException {
        List<List<JsonNode>> combinations = List.of(List.of());
        for (Expression argument : arguments) {
            List<JsonNode> values = all(argument, caller, input);
            for (JsonNode value : values) {
                if (!value.isNumber()) {
                    throw new JsonQueryException("%s needs numbers, not %s", name, value);
                }
            }
            JqBudget.requireValues((long) combinations.size() * values.size());
            combinations = combinations.stream()
                    .flatMap(before -> values.stream()
                            .map(value -> Stream.concat(before.stream(), Stream.of(value))
                                    .toList()))
                    .toList();
        }
        return combinations;
    }

    private static List<JsonNode> all(Expression expression, Scope caller, JsonNode input) throws JsonQueryException {
        List<JsonNode> values = new ArrayList<>();
        expression.apply(caller, input, value -> {
            JqBudget.requireValues(values.size() + 1L);
            values.add(value);
        });
        return values;
    }

    private static ArrayNode array(List<JsonNode> values) {
        return JsonNodeFactory.instance.arrayNode(values.size()).addAll(values);
    }
}
