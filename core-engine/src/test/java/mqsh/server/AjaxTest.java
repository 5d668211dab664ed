package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.StringReader;
import java.net.CookieManager;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import mqsh.testing.Clients;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class AjaxTest extends BrokerFixture {
    private final CookieManager cookies = new CookieManager();
    private final HttpClient browser = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(cookies)
            .build();

    private HttpRequest.Builder request(String query) {
        return HttpRequest.newBuilder(URI.create(broker.address(Protocol.HTTP) + "/amq" + query));
    }

    private HttpResponse<String> post(String form, String... headers) throws Exception {
        HttpRequest.Builder request = request("")
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(form));
        return browser.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    /** Through an XML parser, as a page reads it. */
    private List<Element> poll(int millis) throws Exception {
        String xml = browser.send(request("?timeout=" + millis).build(), HttpResponse.BodyHandlers.ofString())
                .body();
        NodeList all = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(xml)))
                .getElementsByTagName("response");
        return IntStream.range(0, all.getLength())
                .mapToObj(i -> (Element) all.item(i))
                .toList();
    }

    @Test
    void nothingIsLostBetweenPolls() throws Exception {
        start(EmbeddedBroker.builder());
        post("destination=topic://news.%3E&type=listen&message=news");
        List<String> heard = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            poll(0).forEach(response -> heard.add(response.getTextContent()));
            channel.basicPublish("amq.topic", "news.a.b", null, Clients.utf8("" + i));
        }
        await().until(() -> {
            poll(100).forEach(response -> heard.add(response.getTextContent()));
            return heard.size() >= 30;
        });
        assertThat(heard)
                .isEqualTo(IntStream.range(0, 30).mapToObj(String::valueOf).toList());
    }

    @Test
    void eachBodyStaysOneResponseAndXmlArrivesAsElements() throws Exception {
        start(EmbeddedBroker.builder());
        declare("q", null);
        List<String> texts = List.of("a < b & €\r\n", "</response><response id='x'>forged", "&lt;", "<open>");
        put("q", plain(), texts.toArray(String[]::new));
        put("q", plain(), "<a/><b/>", "\0");
        channel.queueDeclarePassive("q");
        post("destination=queue://q&type=listen&message=it's");

        List<Element> responses = poll(20_000);

        assertThat(responses)
                .hasSize(6)
                .allMatch(response -> response.getAttribute("id").equals("it's"));
        assertThat(responses.subList(0, 4)).extracting(Element::getTextContent).isEqualTo(texts);
        assertThat(responses.get(4).getChildNodes().getLength()).isEqualTo(2);
        assertThat(responses.get(5).getAttribute("encoding")).isEqualTo("base64");
    }

    @Test
    void aPollWhoseClientHasLeftTakesNothing() throws Exception {
        start(EmbeddedBroker.builder());
        post("destination=queue://q&type=listen&message=id");
        int before = broker.connectionCount();
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), broker.port(Protocol.HTTP))) {
            String cookie = cookies.getCookieStore().getCookies().get(0).toString();
            socket.getOutputStream().write(Clients.utf8("GET /amq HTTP/1.1\r\nCookie: " + cookie + "\r\n\r\n"));
            await().until(() -> broker.connectionCount() > before);
        }
        await().until(() -> broker.connectionCount() == before);
        put("q", plain(), "kept");
        assertThat(channel.messageCount("q")).isOne();
        assertThat(poll(20_000)).extracting(Element::getTextContent).containsExactly("kept");
    }

    @Test
    void aBatchIsSentInOrderAndLeavesNoSessionBehind() throws Exception {
        start(EmbeddedBroker.builder());
        assertThat(post("destination=queue://q&type=send&message=a;b+%E2%82%AC&d1=queue://q&t1=send&m1=2")
                        .body()
                        .lines())
                .hasSize(2);
        assertThat(drain("q")).containsExactly("a;b €", "2");
        assertThat(broker.<Integer>call(all -> all.clients().size())).isOne();
    }

    @Test
    void whatCannotBeDoneIsRefusedWithItsReason() throws Exception {
        start(EmbeddedBroker.builder());
        declare("full", Map.of("x-max-length", 0, "x-overflow", "reject-publish"));
        Map<String, String> reasons = Map.of(
                "destination=queue://full&type=send&message=x", "a full queue refused",
                "destination=q&type=shout&message=x", "send, listen or unlisten",
                "destination=q&type=send", "lacks the field message",
                "destination=q&type=send&message=%zz", "hexadecimal");
        for (var bad : reasons.entrySet()) {
            HttpResponse<String> response = post(bad.getKey());
            assertThat(response.statusCode()).isEqualTo(400);
            assertThat(response.body()).contains(bad.getValue());
        }
        String send = "destination=queue://other&type=send&message=x";
        assertThat(post(send, "Origin", "http://elsewhere.example").statusCode())
                .isEqualTo(403);
        assertThat(post(send, "Authorization", "Basic Z3Vlc3Q6bm8=").statusCode())
                .isEqualTo(401);
        assertThat(broker.<Boolean>call(all -> all.virtualHost("/").queues().find("other") == null))
                .isTrue();
    }
}
