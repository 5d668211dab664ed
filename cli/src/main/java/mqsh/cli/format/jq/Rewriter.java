package mqsh.cli.format.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Function;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.JsonQueryFunction;
import net.thisptr.jackson.jq.internal.operators.BinaryOperator;
import net.thisptr.jackson.jq.internal.tree.ArrayConstruction;
import net.thisptr.jackson.jq.internal.tree.FormattingFilter;
import net.thisptr.jackson.jq.internal.tree.FunctionCall;
import net.thisptr.jackson.jq.internal.tree.FunctionDefinition;
import net.thisptr.jackson.jq.internal.tree.NegativeExpression;
import net.thisptr.jackson.jq.internal.tree.RecursionOperator;
import net.thisptr.jackson.jq.internal.tree.StringInterpolation;
import net.thisptr.jackson.jq.internal.tree.TryCatch;
import net.thisptr.jackson.jq.internal.tree.Tuple;
import net.thisptr.jackson.jq.internal.tree.VariableAccess;
import net.thisptr.jackson.jq.internal.tree.binaryop.BooleanAndExpression;
import net.thisptr.jackson.jq.internal.tree.binaryop.BooleanOrExpression;
import net.thisptr.jackson.jq.internal.tree.fieldaccess.BracketExtractFieldAccess;
import net.thisptr.jackson.jq.internal.tree.fieldaccess.BracketFieldAccess;
import net.thisptr.jackson.jq.internal.tree.literal.LongLiteral;
import org.jspecify.annotations.Nullable;

/** Puts exact numbers and limits into an expression's tree. */
final class Rewriter {
    /** An expression, and the functions that it needs. */
    record Rewritten(Expression root, Scope functions) {}

    private record Call(String name, int arity) {}

    private final @Nullable List<JsonNode> numbers;
    private final boolean onlyBooleans;
    private final Set<String> defined = new HashSet<>();
    private final List<Call> calls = new ArrayList<>();

    private Rewriter(@Nullable List<JsonNode> numbers, boolean onlyBooleans) {
        this.numbers = numbers;
        this.onlyBooleans = onlyBooleans;
    }

    /**
     * Throws {@link UsageException} for a call of an unknown function, which the library would report only when it is
     * reached.
     */
    static Rewritten program(JqTokenizer.Parsed parsed, boolean onlyBooleans, Supplier<Scope> functions) {
        Rewriter rewriter = new Rewriter(parsed.numbers(), onlyBooleans);
        Expression root = (Expression) rewriter.rewrite(parsed.tree());
        Scope builtIn = rewriter.calls.isEmpty() ? Scope.newEmptyScope() : functions.get();
        for (Call call : rewriter.calls) {
            if (!rewriter.defined.contains(call.name()) && builtIn.getFunction(call.name(), call.arity()) == null) {
                throw undefined("function " + call.name() + "/" + call.arity() + " does not exist");
            }
        }
        return new Rewritten(root, builtIn);
    }

    /** Rewrites a built-in function too, since many of the library's functions are written in jq. */
    static void builtIn(Function function) {
        if (function instanceof JsonQueryFunction) {
            new Rewriter(null, false).rewrite(function);
        }
    }

    private Object rewrite(Object node) {
        if (node instanceof List<?> list) {
            return list.stream().map(one -> one == null ? null : rewrite(one)).toList();
        }
        if (node instanceof BinaryOperator operator) {
            return new ExactOperator(operator);
        }
        ExpressionTrees.replaceParts(node, this::rewrite);
        return node instanceof Expression expression ? replacement(expression) : node;
    }

    private Expression replacement(Expression node) {
        if (node instanceof LongLiteral position && numbers != null) {
            JsonNode number = numbers.get(position.value().intValue());
            return (scope, input, path, output, needsPath) -> output.emit(number, null);
        }
        if (node instanceof NegativeExpression) {
            return negation((Expression) ExpressionTrees.get(node, "value"));
        }
        if (node instanceof FunctionCall) {
            calls.add(new Call(
                    (String) ExpressionTrees.get(node, "name"), ((List<?>) ExpressionTrees.get(node, "args")).size()));
            return nested(node);
        }
        if (node instanceof TryCatch) {
            return new TryExpression((Expression) ExpressionTrees.get(node, "tryExpr"), (Expression)
                    ExpressionTrees.find(node, "catchExpr"));
        }
        if (node instanceof VariableAccess) {
            return requiringVariable((String) ExpressionTrees.get(node, "name"), node);
        }
        if (node instanceof ArrayConstruction array && array.q != null) {
            return new ArrayConstruction(bounded(array.q));
        }
        if (onlyBooleans && (node instanceof BooleanAndExpression || node instanceof BooleanOrExpression)) {
            for (String side : List.of("lhs", "rhs")) {
                ExpressionTrees.set(node, side, requiringBoolean((Expression) ExpressionTrees.get(node, side)));
            }
        } else if (node instanceof FunctionDefinition) {
            defined.add((String) ExpressionTrees.get(node, "fname"));
            ((List<?>) ExpressionTrees.get(node, "args")).forEach(name -> defined.add(name.toString()));
        } else if (node instanceof FormattingFilter) {
            calls.add(new Call("@" + ExpressionTrees.get(node, "name"), 0));
        } else if (node instanceof BracketFieldAccess) {
            ExpressionTrees.set(node, "startExpr", exactIndex((Expression) ExpressionTrees.get(node, "startExpr")));
        } else if (node instanceof StringInterpolation && ExpressionTrees.find(node, "formatter") == null) {
            ExpressionTrees.set(node, "formatter", new FormattingFilter("text", Versions.JQ_1_6));
            calls.add(new Call("@text", 0));
        }
        boolean multiplies = node instanceof BracketExtractFieldAccess
                || node instanceof RecursionOperator
                || (node instanceof Tuple tuple && tuple.qs.size() > 1);
        return multiplies ? metered(node) : node;
    }

    private static Expression negation(Expression operand) {
        return (scope, input, path, output, needsPath) -> operand.apply(scope, input, value -> {
            if (!value.isNumber()) {
                throw new JsonQueryException("%s cannot be negated", value);
            }
            output.emit(Numbers.negate(value), null);
        });
    }

    /** Without this check, {@code .name == "a" or "b"} would be true for every input. */
    private static Expression requiringBoolean(Expression operand) {
        return (scope, input, path, output, needsPath) -> operand.apply(scope, input, value -> {
            if (!value.isBoolean() && !value.isNull()) {
                throw new UsageException(
                        "each side of 'and' and 'or' must give true or false, because jq takes any other value for true, even 0."
                                + " Compare on both sides, as in .name == \"a\" or .name == \"b\"");
            }
            output.emit(value, null);
        });
    }

    private static Expression nested(Expression call) {
        return (scope, input, path, output, needsPath) -> {
            JqBudget budget = JqBudget.current();
            budget.enterCall();
            try {
                call.apply(scope, input, path, output, needsPath);
            } finally {
                budget.leaveCall();
            }
        };
    }

    private static Expression metered(Expression generator) {
        return (scope, input, path, output, needsPath) -> {
            JqBudget budget = JqBudget.current();
            PathOutput counting = (value, at) -> {
                budget.spend(1);
                output.emit(value, at);
            };
            generator.apply(scope, input, path, counting, needsPath);
        };
    }

    private static Expression bounded(Expression elements) {
        return (scope, input, path, output, needsPath) -> {
            long[] count = {0};
            elements.apply(scope, input, value -> {
                JqBudget.requireValues(++count[0]);
                output.emit(value, null);
            });
        };
    }

    /** Refuses long numbers in {@code .[[x]]}, which searches with the library's comparison of doubles. */
    private static Expression exactIndex(Expression index) {
        return (scope, input, path, output, needsPath) -> index.apply(scope, input, value -> {
            if (value.isArray() && hasLongNumber(value)) {
                throw new ArithmeticException("an array as an index cannot hold long numbers. Use indices");
            }
            output.emit(value, null);
        });
    }

    private static boolean hasLongNumber(JsonNode value) {
        JqBudget.current().spend(1);
        return value.isNumber()
                ? value.decimalValue().precision() > 15
                : value.valueStream().anyMatch(Rewriter::hasLongNumber);
    }

    private static Expression requiringVariable(String name, Expression access) {
        return (scope, input, path, output, needsPath) -> {
            if (scope.getValueWithPath(name) == null) {
                throw undefined("$" + name + " is not defined");
            }
            access.apply(scope, input, path, output, needsPath);
        };
    }

    private static Failure undefined(String what) {
        return new UsageException(
                "in the jq expression: " + what + ". Text needs double quotes, and a field a leading dot");
    }
}
