package mqsh.cli.format.jq;

import java.util.List;
import net.thisptr.jackson.jq.internal.tree.PipedQuery;
import net.thisptr.jackson.jq.internal.tree.SemicolonOperator;
import net.thisptr.jackson.jq.internal.tree.ThisObject;
import net.thisptr.jackson.jq.internal.tree.TopLevelExpression;
import net.thisptr.jackson.jq.internal.tree.TransformPipeComponent;
import net.thisptr.jackson.jq.internal.tree.Tuple;
import net.thisptr.jackson.jq.internal.tree.binaryop.BinaryOperatorExpression;
import net.thisptr.jackson.jq.internal.tree.binaryop.assignment.Assignment;
import net.thisptr.jackson.jq.internal.tree.binaryop.assignment.ComplexAssignment;
import net.thisptr.jackson.jq.internal.tree.binaryop.assignment.UpdateAssignment;
import net.thisptr.jackson.jq.internal.tree.fieldaccess.IdentifierFieldAccess;
import net.thisptr.jackson.jq.internal.tree.literal.ValueLiteral;

/** Recognises an expression that only assigns inside one field of its input, such as {@code .json.a = 1 | .json.b += 2}. */
final class Assignments {
    private Assignments() {}

    /** True only if the expression is sure to read and change nothing outside {@code field}, and to keep that field. */
    static boolean stayInside(String field, Object tree) {
        Object node = unwrapped(tree);
        if (node instanceof PipedQuery) {
            return parts(node, "components").stream().allMatch(step -> stayInside(field, step));
        }
        return isAssignment(node)
                && isPathInside(field, ExpressionTrees.get(node, "lhs"))
                && readsOnly(field, ExpressionTrees.get(node, "rhs"));
    }

    private static boolean isAssignment(Object node) {
        return node instanceof Assignment || node instanceof ComplexAssignment || node instanceof UpdateAssignment;
    }

    private static boolean readsOnly(String field, Object tree) {
        Object node = unwrapped(tree);
        // An assignment is a binary operator too, but yields the whole input.
        if (node instanceof BinaryOperatorExpression && !isAssignment(node)) {
            return readsOnly(field, ExpressionTrees.get(node, "lhs"))
                    && readsOnly(field, ExpressionTrees.get(node, "rhs"));
        }
        return node instanceof ValueLiteral || isPathInside(field, node);
    }

    /** Whether it is {@code .FIELD.a}, with any further names. */
    private static boolean isPathInside(String field, Object node) {
        if (!(node instanceof IdentifierFieldAccess)) {
            return false;
        }
        Object parent = ExpressionTrees.get(node, "target");
        return isPathInside(field, parent)
                || (parent instanceof IdentifierFieldAccess
                        && ExpressionTrees.get(parent, "target") instanceof ThisObject
                        && ExpressionTrees.get(parent, "field").equals(field));
    }

    /** The parser wraps an expression in lists of one. */
    private static Object unwrapped(Object node) {
        if (node instanceof TopLevelExpression || node instanceof TransformPipeComponent) {
            return unwrapped(ExpressionTrees.get(node, "expr"));
        }
        boolean isList = node instanceof Tuple || node instanceof SemicolonOperator;
        return isList && parts(node, "qs").size() == 1
                ? unwrapped(parts(node, "qs").get(0))
                : node;
    }

    private static List<?> parts(Object node, String name) {
        return (List<?>) ExpressionTrees.get(node, name);
    }
}
