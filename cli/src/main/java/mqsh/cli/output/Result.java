package mqsh.cli.output;

import java.util.LinkedHashMap;
import java.util.Map;

/** What a command did: a sentence for people, and fields for {@code -o json}. */
public final class Result {
    private final String sentence;
    private final Map<String, Object> fields = new LinkedHashMap<>();

    private Result(String sentence) {
        this.sentence = sentence;
    }

    public static Result of(String sentence) {
        return new Result(sentence);
    }

    public Result with(String field, Object value) {
        fields.put(field, value);
        return this;
    }

    public String sentence() {
        return sentence;
    }

    Map<String, Object> fields() {
        return fields;
    }
}
