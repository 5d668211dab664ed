package mqsh.cli.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import net.thisptr.jackson.jq.BuiltinFunctionLoader;
import net.thisptr.jackson.jq.JsonQuery;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/** A jq expression over a message's JSON form, in which {@code .json} is the parsed body. */
public final class Jq {
    /** The expression does not apply to this message, as when it adds text to a number. */
    public static final class Inapplicable extends Exception {
        Inapplicable(Exception cause) {
            super(cause.getMessage(), cause);
        }
    }

    private static final Scope BUILT_IN = builtIn();

    private final JsonQuery query;

    private Jq(JsonQuery query) {
        this.query = query;
    }

    public static Jq compile(String expression) {
        try {
            return new Jq(JsonQuery.compile(expression, Versions.JQ_1_6));
        } catch (JsonQueryException e) {
            throw new Failure(
                    ExitCode.USAGE,
                    "'" + expression + "' is not a jq expression: "
                            + Failure.reason(e).lines().findFirst().orElse("").replaceFirst("\\.$", "")
                            + ". One looks like .json.status == \"failed\"",
                    e);
        }
    }

    public static JsonNode inputFor(Delivery delivery) {
        try {
            return ((ObjectNode) Json.MAPPER.readTree(MessageJson.write(delivery)))
                    .set("json", Bodies.json(delivery.message().body()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<JsonNode> apply(JsonNode input) throws Inapplicable {
        List<JsonNode> results = new ArrayList<>();
        try {
            query.apply(Scope.newChildScope(BUILT_IN), input, results::add);
        } catch (JsonQueryException e) {
            // The library finds a mistyped function or variable only when it gets there.
            if (String.valueOf(e.getMessage()).matches("Function .* does not exist|\\$\\S+ is not defined")) {
                throw new Failure(
                        ExitCode.USAGE,
                        "in the jq expression: " + e.getMessage()
                                + ". Text needs double quotes, and a field a leading dot",
                        e);
            }
            throw new Inapplicable(e);
        }
        return results;
    }

    private static Scope builtIn() {
        Scope scope = Scope.newEmptyScope();
        BuiltinFunctionLoader.getInstance().loadFunctions(Versions.JQ_1_6, scope);
        return scope;
    }
}
