package mqsh.cli.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.StringWriter;
import mqsh.cli.support.Json;

/** Indents JSON for reading. */
public final class JsonLayout {
    private JsonLayout() {}

    /** A JSON object or array indented, with its numbers as they were written; any other text as it is. */
    public static String indented(String text) {
        if (!text.stripLeading().startsWith("{") && !text.stripLeading().startsWith("[")) {
            return text;
        }
        StringWriter pretty = new StringWriter();
        try (JsonParser in = TypedJson.FACTORY.createParser(text);
                JsonGenerator out = TypedJson.FACTORY.createGenerator(pretty)) {
            out.setPrettyPrinter(Json.indenting());
            while (in.nextToken() != null) {
                if (in.currentToken().isNumeric()) {
                    out.writeNumber(in.getText());
                } else {
                    out.copyCurrentEvent(in);
                }
            }
        } catch (IOException notJson) {
            return text;
        }
        return pretty.toString();
    }
}
