package mqsh.server.management;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;

/**
 * A JSON response of any length, as a list of small steps that write it. {@link ChunkedResponse} runs them between other
 * work.
 */
final class JsonSteps extends DefaultHttpResponse {
    interface Step {
        void run(JsonGenerator out) throws IOException;
    }

    interface ItemStep<T> {
        void run(T item, JsonGenerator out) throws IOException;
    }

    private record Loop(BooleanSupplier goesOn, Step step) {}

    private final ArrayDeque<Loop> loops = new ArrayDeque<>();
    private long items;

    JsonSteps() {
        super(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
    }

    JsonSteps repeat(BooleanSupplier goesOn, Step step) {
        loops.add(new Loop(goesOn, step));
        return this;
    }

    <T> JsonSteps each(List<T> list, ItemStep<T> step) {
        Iterator<T> rest = list.iterator();
        items += list.size();
        return repeat(rest::hasNext, out -> step.run(rest.next(), out));
    }

    JsonSteps once(Step step) {
        return each(List.of(step), Step::run);
    }

    /** Writes the fields into the object that the generator has started. */
    static void write(JsonGenerator out, FieldTable fields) throws IOException {
        for (Map.Entry<String, FieldValue> field : fields.entries().entrySet()) {
            out.writeFieldName(field.getKey());
            FieldJson.write(out, field.getValue());
        }
    }

    /** One object, with one field that is a list. */
    static <T> JsonSteps object(FieldTable fields, String listName, List<T> list, Function<T, FieldValue> describe) {
        return new JsonSteps()
                .once(out -> {
                    out.writeStartObject();
                    write(out, fields);
                    out.writeArrayFieldStart(listName);
                })
                .each(list, (item, out) -> FieldJson.write(out, describe.apply(item)))
                .once(JsonGenerator::writeEndArray)
                .once(JsonGenerator::writeEndObject);
    }

    /** How many list items it keeps in memory until it is written. */
    long items() {
        return items;
    }

    /** Runs the next step, and returns whether there was one. */
    boolean advance(JsonGenerator out) throws IOException {
        while (!loops.isEmpty() && !loops.element().goesOn().getAsBoolean()) {
            loops.remove();
        }
        if (loops.isEmpty()) {
            return false;
        }
        loops.element().step().run(out);
        return true;
    }
}
