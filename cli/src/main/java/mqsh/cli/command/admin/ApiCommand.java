package mqsh.cli.command.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.http.WebResponse;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.CheckFailedException;
import mqsh.cli.error.UnreadableFileException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Output;
import mqsh.cli.output.Result;
import mqsh.cli.pipeline.input.Input;
import mqsh.cli.support.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "api",
        description = "Call RabbitMQ's management API, and print the answer. It uses the broker's login and TLS"
                + " settings.",
        footer = {
            "mqsh api overview",
            "mqsh api 'queues/{vhost}?columns=name,memory'",
            "mqsh api PUT cluster-name '{\"name\": \"shop\"}'",
            "mqsh api POST definitions --file definitions.json"
        })
public final class ApiCommand implements Action {
    private static final List<String> METHODS = List.of("GET", "PUT", "POST", "DELETE");

    @Parameters(
            arity = "1..3",
            paramLabel = "[METHOD] PATH [BODY]",
            hideParamSyntax = true,
            description = "METHOD is GET (default), PUT, POST or DELETE. PATH is under /api/, and {vhost} in it stands"
                    + " for the current virtual host. BODY is JSON.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Read the body from this file, or with - from standard input.")
    private @Nullable String file;

    @Option(
            names = "--secrets",
            description = "Also print password hashes, and the passwords of shovels and upstreams.")
    private boolean secrets;

    @Option(names = "--force", description = "Do not ask before deleting or purging what holds messages.")
    private boolean force;

    private boolean namesMethod() {
        return METHODS.contains(words.get(0).toUpperCase(Locale.ROOT));
    }

    private String method() {
        return namesMethod() ? words.get(0).toUpperCase(Locale.ROOT) : "GET";
    }

    /** A GET changes nothing, except for the aliveness test, which declares a queue and sends a message. */
    @Override
    public boolean writes() {
        return !method().equals("GET")
                || new ApiPath(words.get(words.size() - 1), "/")
                        .segments()
                        .get(0)
                        .equals("aliveness-test");
    }

    @Override
    public void run(Invocation invocation) {
        List<String> rest = words.subList(namesMethod() ? 1 : 0, words.size());
        if (rest.isEmpty()) {
            throw new UsageException("no path. Write: mqsh api " + method() + " PATH");
        }
        if (rest.size() > 2 || (method().equals("GET") && (rest.size() > 1 || file != null))) {
            throw new UsageException(
                    "write [METHOD] PATH [BODY], where METHOD is GET, PUT, POST or DELETE, and GET takes no body");
        }
        JsonNode body = body(rest.size() > 1 ? rest.get(1) : null, invocation);
        ManagementApi api = invocation.management();
        ApiPath path = new ApiPath(rest.get(0), api.vhost());
        if (method().equals("DELETE") && !force) {
            confirmLoss(path.segments(), invocation);
        }
        WebResponse response = api.send(method(), path.encoded(), Map.of(), body);
        boolean unhealthy = response.status() == 503 && response.json().has("status");
        if (response.status() / 100 != 2 && !unhealthy) {
            throw api.failureOf(method(), path.encoded(), response);
        }
        print(response, path, invocation);
        if (unhealthy) {
            throw new CheckFailedException(
                    "the check failed: " + response.json().path("reason").asText());
        }
    }

    /** RabbitMQ requires a JSON object with each PUT and POST, even an empty one. */
    private @Nullable JsonNode body(@Nullable String argument, Invocation invocation) {
        if (argument != null && file != null) {
            throw new UsageException("give the body as an argument or with --file, not both");
        }
        String source = "-".equals(argument) ? argument : file;
        String text = argument;
        if (source != null) {
            try (Input input = Input.open(source, true, invocation.console(), invocation.environment())) {
                text = new String(input.readAll(invocation.cancellation()), UTF_8);
            }
        }
        if (text == null) {
            return method().startsWith("P") ? Json.object() : null;
        }
        try {
            JsonNode body = Json.read(text);
            if (body.isMissingNode()) {
                throw new UsageException("the body is empty. Give JSON, or leave it out");
            }
            return body;
        } catch (JsonProcessingException e) {
            // The parser's message is left out, because it may quote a password.
            JsonLocation at = e.getLocation();
            throw new UsageException("the body is not JSON"
                            + (at == null ? "" : ", at line " + at.getLineNr() + ", column " + at.getColumnNr()))
                    .and(text.startsWith("@") ? "For a file, write --file FILE" : "");
        } catch (IOException e) {
            throw new UnreadableFileException("the body", e);
        }
    }

    private static void confirmLoss(List<String> path, Invocation invocation) {
        boolean ofVhost = path.size() == 2 && path.get(0).equals("vhosts");
        boolean purges = path.size() == 4 && path.get(3).equals("contents");
        if (ofVhost || (path.get(0).equals("queues") && (purges || path.size() == 3))) {
            String held = new MessagesAtRisk(invocation, path.get(1))
                    .in(queue -> ofVhost || queue.path("name").asText().equals(path.get(2)));
            if (!held.isEmpty()) {
                invocation.confirm("this request would delete " + held, "Send");
            }
        }
    }

    private void print(WebResponse response, ApiPath path, Invocation invocation) {
        Output out = invocation.out();
        JsonNode answer = response.json();
        boolean hid = !secrets && path.mayHoldSecrets() && ApiSecrets.removeFrom(answer);
        if (response.body().length == 0) {
            out.result(Result.of("Done (HTTP " + response.status() + ").").with("status", response.status()));
        } else if (hid || (out.isTerminal() && !answer.isMissingNode())) {
            out.json(answer);
        } else {
            out.text(new String(response.body(), UTF_8).stripTrailing());
        }
        if (hid) {
            invocation
                    .notices()
                    .warn("passwords and their hashes are left out. For a backup, or to send it back, add --secrets");
        }
    }
}
