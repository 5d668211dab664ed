package mqsh.cli.incident;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.server.Protocol;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The marks are those that each framework's source writes. {@link SpringFailuresTest} has a real application. */
class ErrorQueuesTest extends OnOneBroker {
    private static final String DOT_NET_TRACE = "System.AggregateException: One or more errors occurred. (no stock)\r\n"
            + " ---> Shop.StockException: no stock\r\n   at Shop.Reserve()\r\n   --- End of inner exception stack trace ---";

    private Outcome list(String queue) {
        return mqsh().ok("dead-letters", "list", queue, "-o", "json");
    }

    private Outcome retry(String queue, String... options) {
        return mqsh().run(Stream.concat(Stream.of("dead-letters", "retry", queue), Stream.of(options))
                .toArray(String[]::new));
    }

    private void massTransitFault(String errors, String origin, String body, String message, String time) {
        put(
                errors,
                body,
                "MT-Reason=fault",
                "MT-Fault-InputAddress=rabbitmqs://elsewhere.example:5671/prod%2Feu/" + origin + "?bind=true",
                "MT-Fault-ExceptionType=System.TimeoutException",
                "MT-Fault-Message=" + message,
                "MT-Fault-Timestamp=" + time,
                "MT-Redelivery-Count:int=3",
                "MT-Fault-Address=queue:faults");
    }

    private static String easyNetQReport(String origin, String body, String properties) throws IOException {
        return JSON.createObjectNode()
                .put("RoutingKey", "eu")
                .put("Exchange", "Shop.Order, Shop")
                .put("Queue", origin)
                .put("Exception", DOT_NET_TRACE)
                .put("Message", body)
                .put("DateTime", "2024-05-04T10:00:00.1234567Z")
                .set("BasicProperties", JSON.readTree(properties))
                .toString();
    }

    private static String[] spring(String exchange, String key, String... more) {
        return Stream.concat(
                        Stream.of(
                                "x-original-exchange=" + exchange,
                                "x-original-routingKey=" + key,
                                "x-exception-message=boom"),
                        Stream.of(more))
                .toArray(String[]::new);
    }

    private static String death(String queue, String reason, long seconds) {
        return """
                {"body":"x","headers":{%%s,"x-first-death-queue":"%s","x-first-death-reason":"%s",\
                "x-death":[{"queue":"%1$s","reason":"%2$s","time":%d}]},"header_types":{"x-death":[{"time":"timestamp"}]}}""".formatted(queue, reason, seconds);
    }

    private String exchangeTo(String key, String... queues) {
        String exchange = newName();
        mqsh().ok("exchange", "create", exchange, "--type", "topic");
        Stream.of(queues).forEach(queue -> mqsh().ok("bind", exchange, queue, "-k", key));
        return exchange;
    }

    @Test
    void eachFailureOfAMixedQueueGoesHomeWithoutItsMarks() throws IOException {
        String errors = newQueue();
        List<String> homes = Stream.generate(this::newQueue).limit(5).toList();
        massTransitFault(errors, homes.get(0), "0", "too slow", "2024-05-01T12:00:00.1234567+02:00");
        put(
                errors,
                "1",
                "NServiceBus.FailedQ=" + homes.get(1),
                "NServiceBus.TimeOfFailure=2024-05-02 10:00:00:123456 Z",
                "NServiceBus.ExceptionInfo.ExceptionType=Shop.PriceException",
                "NServiceBus.ExceptionInfo.Message=no price\nfor it",
                "NServiceBus.Retries=3",
                "NServiceBus.Retries.Timestamp=2024-05-02 09:59:00:000000 Z",
                "NServiceBus.MessageId=n-1");
        put(
                errors,
                "2",
                "rbs2-source-queue=" + homes.get(2),
                "rbs2-error-details=5 unhandled exceptions: 03.05.2024 10:00:01 +00:00: System.IO.IOException: disk: full\n   at Shop.Save()",
                "rbs2-delivery-count=6",
                "rbs2-senttime=2024-05-03T10:00:00.0000000+00:00");
        put(errors, easyNetQReport(homes.get(3), "3", "{}"));
        put(
                errors,
                "4",
                spring(
                        exchangeTo("order.*", homes.get(4)),
                        "order.eu",
                        "x-exception-stacktrace=org.example.Wrapper: failed\n\tat a.B.c(B.java:1)\nCaused by: java.lang.IllegalStateException: boom\n\t... 3 more"));
        put(errors, "stray");

        assertThat(rows(list(errors), "queue", "reason", "cause", "oldest"))
                .containsExactlyInAnyOrder(
                        homes.get(0) + "|System.TimeoutException|too slow|2024-05-01T10:00:00Z",
                        homes.get(1) + "|Shop.PriceException|no price|2024-05-02T10:00:00Z",
                        homes.get(2) + "|System.IO.IOException|disk: full|2024-05-03T10:00:00Z",
                        homes.get(3) + "|Shop.StockException|no stock|2024-05-04T10:00:00Z",
                        homes.get(4) + "|java.lang.IllegalStateException|boom|",
                        "|unknown||");
        assertThat(retry(errors).assertOk().err())
                .contains("Retried 5 messages", "left 1 message whose origin queue is unknown");

        List<List<String>> kept = List.of(
                List.of("MT-Fault-Address"),
                List.of("NServiceBus.MessageId"),
                List.of("rbs2-senttime"),
                List.of(),
                List.of("x-original-exchange", "x-original-routing-key"));
        for (int i = 0; i < homes.size(); i++) {
            JsonNode retried = only(homes.get(i));
            assertThat(retried.path("body").asText()).isEqualTo(String.valueOf(i));
            assertThat(retried.path("headers").fieldNames())
                    .toIterable()
                    .containsExactlyInAnyOrderElementsOf(kept.get(i));
        }
        retry(errors).assertFailed(4, "left 1 message", "--to DEST");
        retry(errors, "--dry-run").assertFailed(4, "left 1 message");
        assertThat(drain(errors)).containsExactly("stray");
    }

    @Test
    void causesThatDifferOnlyInNumbersAreOneGroupThatCanBeChosen() {
        String errors = newQueue();
        String work = newQueue();
        String other = newQueue();
        massTransitFault(errors, work, "1", "no answer", "2024-05-01T09:00:00Z");
        massTransitFault(errors, work, "2", "Order 17 took 3.5 s", "2024-05-02T10:00:00Z");
        massTransitFault(errors, work, "3", "Order a-9f took 12 s", "2020-05-01T10:00:00Z");
        massTransitFault(errors, other, "4", "Order 18 took 4 s", "2024-05-01T10:00:00Z");

        assertThat(rows(list(errors), "messages", "cause", "oldest", "newest"))
                .hasSize(3)
                .startsWith("2|Order * took * s|2020-05-01T10:00:00Z|2024-05-02T10:00:00Z");
        assertThat(retry(errors, "--reason", "Exception").assertOk().err())
                .contains("Retried 0", "They have: System.TimeoutException");
        retry(errors, "--reason", "timeoutexception", "--cause", "order * took", "--origin", work)
                .assertOk();

        assertThat(drain(work)).containsExactly("2", "3");
        assertThat(drain(errors)).containsExactly("1", "4");
    }

    @Test
    void aMistypedOriginFailsButOneWithoutDeadLettersDoesNot() {
        String errors = newQueue();
        String work = newQueue();
        massTransitFault(errors, work, "1", "no answer", "2024-05-01T09:00:00Z");

        retry(errors, "--origin", work + "x").assertFailed(4, "no queue has that name", "They have: " + work);
        mqsh().run("dead-letters", "list", errors, "--origin", work + "x").assertFailed(4, "no queue has that name");
        retry(errors, "--origin", work).assertOk();
        assertThat(retry(errors, "--origin", work).assertOk().err()).contains("Retried 0");

        assertThat(drain(work)).containsExactly("1");
    }

    @Test
    void aSkippedMessageGoesToTheQueueThatItsErrorQueueIsNamedAfter() {
        String work = newQueue();
        mqsh().ok("send", work + "_skipped", "x", "--create", "-H", "MT-Reason=dead-letter");

        assertThat(rows(list(work + "_skipped"), "queue", "reason")).containsExactly(work + "|skipped");
        retry(work + "_skipped").assertOk();

        assertThat(only(work).path("headers")).isEmpty();
    }

    @Test
    void aBridgeIsToldWhereTheMessageFailed() {
        String errors = newQueue();
        String bridge = newQueue();
        put(errors, "x", "NServiceBus.FailedQ=Sales@host", "ServiceControl.RetryTo=" + bridge);

        retry(errors).assertOk();

        assertThat(only(bridge)
                        .path("headers")
                        .path("ServiceControl.TargetEndpointAddress")
                        .asText())
                .isEqualTo("Sales@host");
    }

    @Test
    void anOriginThatIsGoneKeepsNoOtherMessageBack() {
        String errors = newQueue();
        String work = newQueue();
        String gone = newName();
        put(errors, "1", "rbs2-source-queue=" + gone);
        put(errors, "2", "rbs2-source-queue=" + work);

        retry(errors).assertFailed(4, "left 1 message whose origin queue '" + gone + "'", "--create");

        assertThat(drain(work)).containsExactly("2");
        retry(errors, "--create").assertOk();
        assertThat(drain(gone)).containsExactly("1");
    }

    /** The first is version 8's own serialiser, the second version 7's, and the third Newtonsoft's under version 8. */
    @ParameterizedTest
    @ValueSource(strings = {"""
                {"ContentType":"application/json","DeliveryMode":2,"Expiration":"1.00:00:01.5000000","Type":"Shop.Order, Shop",
                 "Headers":{"tenant":{"Type":14,"Value":"YWNtZQ=="},"hops":{"Type":15,"Value":[{"Type":8,"Value":9007199254740993}]}}}""", """
                {"ContentType":"application/json","ContentEncoding":null,"DeliveryMode":2,"Priority":0,"PriorityPresent":false,
                 "Expiration":"86401500","Timestamp":0,"Type":"Shop.Order, Shop","UserId":null,"ReplyTo":"old","ReplyToPresent":false,
                 "Headers":{"tenant":"acme","hops":[9007199254740993]},"HeadersPresent":true}""", """
                {"contentType":"application/json","deliveryMode":2,"priority":0,"expiration":"1.00:00:01.5","type":"Shop.Order, Shop",
                 "headers":{"tenant":{"$type":"System.Byte[], System.Private.CoreLib","$value":"YWNtZQ=="},
                  "hops":{"$type":"System.Collections.Generic.List`1[[System.Object]]","$values":[9007199254740993]}}}"""})
    void anEasyNetQReportIsUnwrappedWithItsOwnProperties(String properties) throws IOException {
        String errors = newQueue();
        String work = newQueue();
        put(errors, easyNetQReport(work, "{\"id\": 1, \"price\": \"€ 1\"}", properties));

        retry(errors, "--where", ".json.id == 1 and .headers.tenant == \"acme\"")
                .assertOk();

        JsonNode retried = only(work);
        assertThat(retried.path("body").asText()).isEqualTo("{\"id\": 1, \"price\": \"€ 1\"}");
        assertThat(retried.path("headers")).hasToString("{\"tenant\":\"acme\",\"hops\":[9007199254740993]}");
        assertThat(retried.path("properties"))
                .hasToString(
                        "{\"content_type\":\"application/json\",\"delivery_mode\":2,\"expiration\":\"86401500\",\"type\":\"Shop.Order, Shop\"}");
    }

    @Test
    void easyNetQsBodyInBase64IsDecodedAndADamagedOneStays() throws IOException {
        String errors = newQueue();
        String work = newQueue();
        put(errors, easyNetQReport(work, "eyJpZCI6MX0=", "{\"Headers\":{\"n\":{\"Type\":6,\"Value\":7}}}"));
        put(errors, easyNetQReport(work, "\b\uFFFD\u0001", "{}"));
        put(errors, easyNetQReport(work, "x", "{\"Priority\":\"high\"}"));

        assertThat(retry(errors, "--to", work).assertOk().err())
                .contains("left 2 messages", "damaged", "cannot be read");

        JsonNode retried = only(work);
        assertThat(retried.path("body").asText()).isEqualTo("{\"id\":1}");
        assertThat(retried.at("/header_types/n").asText()).isEqualTo("int");
        assertThat(drain(errors)).hasSize(2);
    }

    @Test
    void springsFailureStaysUnlessTheRouteLeadsToOneQueue() {
        String errors = newQueue();
        String one = newQueue();
        String other = newQueue();
        String exchange = exchangeTo("both", one, other);
        put(errors, "1", spring(exchange, "both"));
        put(errors, "2", spring(exchange, "neither"));
        put(errors, "3", spring("deleted", "both"));

        retry(errors)
                .assertFailed(
                        4,
                        "left 3 messages",
                        "1 that may have failed in any of",
                        one,
                        other,
                        "to no queue",
                        "no longer exists",
                        "--to DEST");
        mqsh().with("MQSH_API", broker.apiUrl().replaceFirst("://([^@]*@)?", "://nobody:nothing@"))
                .run("dead-letters", "retry", errors, "--force")
                .assertFailed(4, "whose bindings mqsh cannot see");

        retry(errors, "--to", one).assertOk();
        assertThat(drain(one)).containsExactly("1", "2", "3");
        assertThat(drain(other)).isEmpty();
    }

    @Test
    void springCloudStreamsFailureGoesToItsOwnGroupAndPartition() {
        String destination = exchangeTo("#");
        String group = destination + ".billing";
        for (String queue : List.of(group + "-0", group + "-1", destination + ".audit", group + ".dlq")) {
            mqsh().ok("queue", "create", queue);
        }
        mqsh().ok("bind", destination, group + "-0", "-k", destination + "-0");
        mqsh().ok("bind", destination, group + "-1", "-k", destination + "-1");
        mqsh().ok("bind", destination, destination + ".audit", "-k", "#");
        mqsh().ok("send", destination + ".audit.dlq", "stray", "--create");
        put(group + ".dlq", "1", spring(destination, destination + "-1"));
        put(destination + ".audit.dlq", "2", spring(destination, destination + "-1"));

        retry(group + ".dlq").assertOk();
        retry(destination + ".audit.dlq").assertOk();

        assertThat(drain(group + "-0")).isEmpty();
        assertThat(drain(group + "-1")).containsExactly("1");
        assertThat(drain(destination + ".audit")).containsExactly("2");
    }

    @Test
    void aSharedQueueThatIsNamedAfterOneApplicationClaimsNoOthersFailure() {
        String orders = newQueue();
        String invoices = newQueue();
        mqsh().ok("queue", "create", orders + ".dlq");
        put(orders + ".dlq", "x", spring(exchangeTo("#", invoices), "invoice"));

        retry(orders + ".dlq").assertOk();

        assertThat(drain(invoices)).containsExactly("x");
    }

    /** The fault is at 1714557600. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MT     | delay    | expired  | 1714557999 | work
            MT     | my_error | rejected | 1714557999 | work
            MT     | other    | rejected | 1714557999 | other
            MT     | other    | rejected | 1714550000 | work
            Spring | delay    | expired  | 1714557999 | work
            Spring | work     | rejected | 1714557999 | work
            Spring | other    | rejected | 1714557999 | ''
            mqsh   | other    | expired  | 1714557999 | other
            """)
    void theBrokersMarksAndAFrameworksAreWeighed(
            String framework, String died, String reason, long time, String origin) {
        String errors = newQueue();
        String marks = switch (framework) {
            case "MT" -> "\"MT-Fault-InputAddress\":\"queue:work\",\"MT-Fault-Timestamp\":\"2024-05-01T10:00:00Z\"";
            case "Spring" -> "\"x-original-exchange\":\"\",\"x-original-routingKey\":\"work\"";
            default -> "\"x-original-exchange\":\"\",\"x-original-routing-key\":\"work\"";
        };
        mqsh().withInput(death(died, reason, time).formatted(marks)).ok("replay", "-", errors);

        assertThat(rows(list(errors), "queue")).containsExactly(origin);
    }

    @Test
    void stompRetriesByTheSameMarks() {
        String errors = newQueue();
        String work = newQueue();
        String expiring = newName();
        mqsh().ok(
                        "queue",
                        "create",
                        expiring,
                        "--arg",
                        "x-max-length=1",
                        "--arg",
                        "x-dead-letter-exchange=",
                        "--arg",
                        "x-dead-letter-routing-key=" + errors);
        fill(expiring, 2);
        mqsh().ok("wait", "--queue", errors, "--messages", "1");
        assertThat(drain(expiring)).containsExactly("2");
        put(errors, "x", "rbs2-source-queue=" + work);

        Cli overStomp = mqsh().on(broker.url(Protocol.STOMP), broker.apiUrl());
        overStomp.run("dead-letters", "retry", errors).assertFailed(7, "x-original-death", "Retried 0");
        overStomp.ok("dead-letters", "retry", errors, "--force");

        assertThat(drain(expiring)).containsExactly("1");
        assertThat(drain(work)).containsExactly("x");
    }
}
