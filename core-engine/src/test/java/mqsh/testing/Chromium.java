package mqsh.testing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;

/** One tab of headless Chromium, driven over the DevTools protocol. The program is CHROMIUM, or chromium on the PATH. */
public final class Chromium implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Process process;
    private final BlockingQueue<String> replies = new LinkedBlockingQueue<>();
    private final WebSocket devTools;
    private String tab;
    private int lastId;

    /** {@code profile} is an empty folder. */
    public Chromium(Path profile) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                System.getenv().getOrDefault("CHROMIUM", "chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--window-size=1200,900",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        command.add("about:blank");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(profile.resolve("log").toFile())
                .start();
        try {
            devTools = attach(profile.resolve("DevToolsActivePort"));
            String target = call("Target.createTarget", Map.of("url", "about:blank"))
                    .path("targetId")
                    .asText();
            tab = call("Target.attachToTarget", Map.of("targetId", target, "flatten", true))
                    .path("sessionId")
                    .asText();
        } catch (Exception | AssertionError e) {
            close();
            throw new AssertionError("Chromium did not start: " + Files.readString(profile.resolve("log")), e);
        }
    }

    public void open(String url) throws Exception {
        // By way of an empty page, since an address that differs only after its # loads nothing.
        for (String next : List.of("about:blank", url)) {
            call("Page.navigate", Map.of("url", next));
        }
    }

    public void resize(int width, int height) throws Exception {
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Presses a key such as {@code Enter} or {@code /} where the focus is. */
    public void press(String key) throws Exception {
        String text = key.equals("Enter") ? "\r" : key.length() == 1 ? key : "";
        call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", key, "text", text));
        call("Input.dispatchKeyEvent", Map.of("type", "keyUp", "key", key));
    }

    /** The value of a JavaScript expression, or of the promise that it gives. */
    public JsonNode evaluate(String script) throws Exception {
        JsonNode result =
                call("Runtime.evaluate", Map.of("expression", script, "returnByValue", true, "awaitPromise", true));
        assertThat(result.has("exceptionDetails")).as("%s", result).isFalse();
        return result.at("/result/value");
    }

    public String text(String selector) throws Exception {
        return evaluate(find(selector) + "?.textContent ?? ''").asText();
    }

    /** Of every element that matches. */
    public List<String> texts(String selector) throws Exception {
        List<String> texts = new ArrayList<>();
        evaluate("[...document.querySelectorAll(" + JSON.writeValueAsString(selector)
                        + ")].map(each => each.textContent)")
                .forEach(text -> texts.add(text.asText()));
        return texts;
    }

    public void awaitTrue(String script) {
        await(script)
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> evaluate("Boolean(" + script + ")").asBoolean());
    }

    public void awaitText(String selector, String part) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .untilAsserted(() -> assertThat(text(selector)).contains(part));
    }

    public void type(String selector, String text) throws Exception {
        evaluate("{ const field = " + find(selector) + "; field.value = " + JSON.writeValueAsString(text)
                + "; ['input', 'change'].forEach(type => field.dispatchEvent(new Event(type))); }");
    }

    /** Waits until the element is there and enabled. */
    public void click(String selector) throws Exception {
        awaitTrue(find(selector) + "?.matches(':not(:disabled, [hidden])')");
        evaluate(find(selector) + ".dispatchEvent(new MouseEvent('click', { bubbles: true, cancelable: true }))");
    }

    public void screenshot(Path file) throws Exception {
        Files.write(
                file,
                Base64.getDecoder()
                        .decode(call("Page.captureScreenshot", Map.of())
                                .path("data")
                                .asText()));
    }

    private static String find(String selector) throws IOException {
        return "document.querySelector(" + JSON.writeValueAsString(selector) + ")";
    }

    private WebSocket attach(Path portFile) throws Exception {
        await().atMost(PATIENCE)
                .until(() ->
                        Files.exists(portFile) && Files.readAllLines(portFile).size() == 2);
        StringBuilder reply = new StringBuilder();
        return HttpClient.newHttpClient()
                .newWebSocketBuilder()
                .buildAsync(
                        URI.create("ws://127.0.0.1:" + String.join("", Files.readAllLines(portFile))),
                        new WebSocket.Listener() {
                            @Override
                            public CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
                                reply.append(part);
                                if (last) {
                                    replies.add(reply.toString());
                                    reply.setLength(0);
                                }
                                socket.request(1);
                                return null;
                            }
                        })
                .get();
    }

    private JsonNode call(String method, Map<String, Object> parameters) throws Exception {
        var request = JSON.createObjectNode()
                .put("id", ++lastId)
                .put("method", method)
                .putPOJO("params", parameters);
        devTools.sendText((tab == null ? request : request.put("sessionId", tab)).toString(), true)
                .get();
        while (true) {
            String text = replies.poll(PATIENCE.toSeconds(), SECONDS);
            assertThat(text).as("the answer to %s", method).isNotNull();
            JsonNode reply = JSON.readTree(text);
            if (reply.path("id").asInt() == lastId) {
                assertThat(reply.has("error")).as("%s", reply).isFalse();
                return reply.path("result");
            }
        }
    }

    @Override
    public void close() {
        List<ProcessHandle> all = new ArrayList<>(process.descendants().toList());
        all.add(process.toHandle());
        all.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }
}
