package mqsh.cli.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import mqsh.cli.driver.net.BlockingCall;
import mqsh.testing.ApiClient;

/** A loopback server whose answers a test writes byte by byte: a gateway before a real API, or a broken one. */
public final class ScriptedHttp implements AutoCloseable {
    /** Ends an answer after which the server hangs up. */
    public static final String HANG_UP = "\0";

    public record Request(String method, String path, Map<String, String> headers, String body) {
        /** The real API's answer. */
        public ApiClient.Reply forwardTo(ApiClient api) {
            return api.request(method, path.substring("/api/".length()), body);
        }
    }

    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final List<Socket> clients = new CopyOnWriteArrayList<>();
    private final Function<Request, String> script;

    public ScriptedHttp(Function<Request, String> script) throws IOException {
        this.script = script;
        BlockingCall.start(this::accept);
    }

    public static String answer(int status, String body) {
        return "HTTP/1.1 %d X\r\nContent-Length: %d\r\n\r\n%s".formatted(status, body.getBytes(UTF_8).length, body);
    }

    public static String answer(ApiClient.Reply reply) {
        return answer(reply.status(), reply.json().toString());
    }

    public String url() {
        return "http://127.0.0.1:" + server.getLocalPort();
    }

    public List<Request> requests() {
        return requests;
    }

    public List<Request> requests(String method) {
        return requests.stream()
                .filter(request -> request.method().equals(method))
                .toList();
    }

    public int connections() {
        return clients.size();
    }

    private boolean accept() throws IOException {
        while (true) {
            Socket client = server.accept();
            clients.add(client);
            BlockingCall.start(() -> serve(client));
        }
    }

    private boolean serve(Socket client) throws IOException {
        try (client) {
            BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
            for (String first = in.readLine(); first != null; first = in.readLine()) {
                Request request = read(first.split(" ", -1), in);
                requests.add(request);
                String answer = script.apply(request);
                client.getOutputStream().write(answer.replace(HANG_UP, "").getBytes(UTF_8));
                if (answer.endsWith(HANG_UP)) {
                    break;
                }
            }
            return true;
        }
    }

    private static Request read(String[] first, BufferedReader in) throws IOException {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = in.readLine(); !line.isEmpty(); line = in.readLine()) {
            String[] header = line.split(": ", 2);
            headers.put(header[0], header[1]);
        }
        StringBuilder body = new StringBuilder();
        while (body.length() < Integer.parseInt(headers.getOrDefault("Content-Length", "0"))) {
            body.append((char) in.read());
        }
        return new Request(
                first[0], first[1], headers, new String(body.toString().getBytes(ISO_8859_1), UTF_8));
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket client : clients) {
            client.close();
        }
    }
}
