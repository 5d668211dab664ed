package mqsh.cli.format.jq;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import net.thisptr.jackson.jq.internal.tree.AssignPipeComponent;
import net.thisptr.jackson.jq.internal.tree.FunctionCall;
import net.thisptr.jackson.jq.internal.tree.PipedQuery;
import net.thisptr.jackson.jq.internal.tree.SemicolonOperator;
import net.thisptr.jackson.jq.internal.tree.ThisObject;
import net.thisptr.jackson.jq.internal.tree.TopLevelExpression;
import net.thisptr.jackson.jq.internal.tree.TransformPipeComponent;
import net.thisptr.jackson.jq.internal.tree.TryCatch;
import net.thisptr.jackson.jq.internal.tree.Tuple;
import net.thisptr.jackson.jq.internal.tree.binaryop.BinaryOperatorExpression;
import net.thisptr.jackson.jq.internal.tree.fieldaccess.FieldAccess;
import net.thisptr.jackson.jq.internal.tree.fieldaccess.IdentifierFieldAccess;
import org.jspecify.annotations.Nullable;

/**
 * Visits and changes an expression's tree by reflection, because the library has no API for that. The tests show
 * whether a new release of the library still fits.
 */
final class ExpressionTrees {
    private static final String LIBRARY = "net.thisptr.jackson.jq.internal.";

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> c = type; c != null && c.getName().startsWith(LIBRARY); c = c.getSuperclass()) {
                for (Field field : c.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())) {
                        field.setAccessible(true);
                        fields.add(field);
                    }
                }
            }
            return fields;
        }
    };

    private ExpressionTrees() {}

    static void replaceParts(Object node, UnaryOperator<Object> replacement) {
        try {
            for (Field field : FIELDS.get(node.getClass())) {
                Object part = field.get(node);
                if (part != null && !field.getType().isPrimitive()) {
                    field.set(node, replacement.apply(part));
                }
            }
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * The paths that the expression reads from its input. Only the parts that certainly get that input are searched.
     */
    static Set<List<String>> pathsOfInput(Object node) {
        if (node instanceof IdentifierFieldAccess) {
            Object target = get(node, "target");
            if (target instanceof ThisObject) {
                return Set.of(List.of((String) get(node, "field")));
            }
            if (target instanceof IdentifierFieldAccess && get(target, "target") instanceof ThisObject) {
                return Set.of(List.of((String) get(target, "field"), (String) get(node, "field")));
            }
        }
        List<?> parts = List.of();
        if (node instanceof BinaryOperatorExpression) {
            parts = List.of(get(node, "lhs"), get(node, "rhs"));
        } else if (node instanceof FieldAccess) {
            parts = List.of(get(node, "target"));
        } else if (node instanceof PipedQuery) {
            parts = ((List<?>) get(node, "components")).subList(0, 1);
        } else if (node instanceof Tuple || node instanceof SemicolonOperator) {
            parts = (List<?>) get(node, "qs");
        } else if (node instanceof TryCatch) {
            parts = List.of(get(node, "tryExpr"));
        } else if (node instanceof FunctionCall && get(node, "name").equals("select")) {
            parts = (List<?>) get(node, "args");
        } else if (node instanceof TopLevelExpression
                || node instanceof TransformPipeComponent
                || node instanceof AssignPipeComponent) {
            parts = List.of(get(node, "expr"));
        }
        Set<List<String>> paths = new LinkedHashSet<>();
        parts.forEach(part -> paths.addAll(pathsOfInput(part)));
        return paths;
    }

    static Object get(Object node, String name) {
        return requireNonNull(find(node, name));
    }

    static @Nullable Object find(Object node, String name) {
        try {
            return field(node, name).get(node);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    static void set(Object node, String name, Object value) {
        try {
            field(node, name).set(node, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Field field(Object node, String name) {
        return FIELDS.get(node.getClass()).stream()
                .filter(field -> field.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
