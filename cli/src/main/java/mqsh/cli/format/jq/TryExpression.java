package mqsh.cli.format.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryBreakException;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.path.Path;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the library's {@code try} and {@code ?}. The library evaluates the rest of a pipe inside the output callback
 * of the {@code try}, so one {@code ?} would also hide the failures of everything after it.
 */
record TryExpression(Expression body, @Nullable Expression handler) implements Expression {
    @Override
    public void apply(Scope scope, JsonNode input, Path path, PathOutput output, boolean needsPath)
            throws JsonQueryException {
        boolean[] downstream = {false};
        PathOutput marking = (value, at) -> {
            downstream[0] = true;
            output.emit(value, at);
            downstream[0] = false;
        };
        try {
            body.apply(scope, input, path, marking, needsPath);
        } catch (JsonQueryException e) {
            if (downstream[0] || e instanceof JsonQueryBreakException) {
                throw e;
            }
            if (handler != null) {
                handler.apply(scope, e.getMessageAsJsonNode(), null, output, needsPath);
            }
        } catch (InputException e) {
            if (downstream[0]) {
                throw e;
            }
            if (handler != null) {
                handler.apply(scope, TextNode.valueOf(e.getMessage()), null, output, needsPath);
            }
        }
    }
}
