package mqsh.cli.command.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.topology.SecretRemoval;

/** Takes password hashes, and the passwords in parameters, out of an answer of the management API. */
final class ApiSecrets {
    private ApiSecrets() {}

    /** Returns whether anything was removed. */
    static boolean removeFrom(JsonNode answer) {
        boolean removed = false;
        if (answer instanceof ObjectNode object) {
            if (!object.path("password_hash").asText().isEmpty()) {
                object.remove("password_hash");
                removed = true;
            }
            if (object.has("value")) {
                FieldTable whole = Json.table(Json.object().set("value", object.get("value")));
                FieldValue open = SecretRemoval.without(whole);
                if (!open.equals(whole)) {
                    object.setAll((ObjectNode) Json.tree(open));
                    removed = true;
                }
            }
        }
        for (JsonNode part : answer) {
            removed |= removeFrom(part);
        }
        return removed;
    }
}
