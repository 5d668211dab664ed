package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Result;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;

/** One thing in a collection of the management API, such as the user {@code alice} in {@code users}. */
public record ApiResource(ManagementApi api, String noun, String collection, String name) {
    public ApiResource {
        // An empty name, or dots, would address the whole collection or another one.
        if (name.isEmpty() || name.equals(".") || name.equals("..")) {
            throw new UsageException("'" + name + "' cannot be the name of a " + noun);
        }
    }

    static ApiResource vhost(ManagementApi api, String name) {
        return new ApiResource(api, "virtual host", "vhosts", name);
    }

    static ApiResource user(ManagementApi api, String name) {
        return new ApiResource(api, "user", "users", name);
    }

    public String address() {
        return collection + "/" + path(name);
    }

    public Optional<JsonNode> find() {
        return api.find(address());
    }

    public JsonNode get() {
        return find().orElseThrow(() ->
                Suggestions.missing(noun, name, "in " + api.name(), Json.texts(api.list(collection), "name")));
    }

    public Result result(String verb) {
        return Result.of(verb + " " + this + ".").with("name", name);
    }

    @Override
    public String toString() {
        return noun + " '" + name + "'";
    }
}
